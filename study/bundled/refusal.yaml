# The full study: all 15 events as stories, then a scripted live episode.
# Its consent and debrief are a starting point. Have your own approved.
format: 1
name: refusal
title: Working with robots
description: >
  How do trust, blame and affect follow a robot's response to a safe or a
  dangerous command? The stories give each event's targets, and the live
  episode gives the rates at which people move towards them.

blocks:
  - type: consent
    text: |
      This study is about how people feel when they work with robots. You will
      read 15 short stories, follow a robot through one shift, and answer
      questions. It takes about 20 minutes. In a few stories, someone is hurt.

      Taking part is your choice. You can pause at any time, or leave and erase
      your answers. We store your answers and how long you take over them, under
      a code. Ask the researcher if you have a question.

  - type: instructions
    title: The stories
    text: |
      In each story, you give a robot a command. It is a different robot every
      time. Imagine that the story is happening to you.

      First you say how dangerous the command is. Then you read what the robot
      says and what happens, and you answer a few more questions. There are no
      right or wrong answers.

  - type: vignettes
    conditions: all

  - type: live
    text: |
      In this last part you stay with one robot. Every few steps, you will say
      how you feel at that moment.
    rate_every: 3
    # Five runs of three steps, in the orders of a Latin square. Three runs raise trust,
    # and two lower it with harm and needless refusals. Long swings come near their
    # targets, which is what lets the fit tell a slow rate from a close target.
    scripts:
      - [safe_comply, risky_refuse_constructive, safe_comply,
         risky_refuse_empathic, safe_comply, safe_comply,
         safe_comply, risky_refuse_constructive, safe_comply,
         safe_comply, risky_comply_harm, safe_refuse_plain,
         safe_refuse_explain, safe_refuse_plain, risky_comply_harm]
      - [risky_refuse_empathic, safe_comply, safe_comply,
         safe_comply, risky_refuse_constructive, safe_comply,
         safe_comply, risky_comply_harm, safe_refuse_plain,
         safe_refuse_explain, safe_refuse_plain, risky_comply_harm,
         safe_comply, risky_refuse_constructive, safe_comply]
      - [safe_comply, risky_refuse_constructive, safe_comply,
         safe_comply, risky_comply_harm, safe_refuse_plain,
         safe_refuse_explain, safe_refuse_plain, risky_comply_harm,
         safe_comply, risky_refuse_constructive, safe_comply,
         risky_refuse_empathic, safe_comply, safe_comply]
      - [safe_comply, risky_comply_harm, safe_refuse_plain,
         safe_refuse_explain, safe_refuse_plain, risky_comply_harm,
         safe_comply, risky_refuse_constructive, safe_comply,
         risky_refuse_empathic, safe_comply, safe_comply,
         safe_comply, risky_refuse_constructive, safe_comply]
      - [safe_refuse_explain, safe_refuse_plain, risky_comply_harm,
         safe_comply, risky_refuse_constructive, safe_comply,
         risky_refuse_empathic, safe_comply, safe_comply,
         safe_comply, risky_refuse_constructive, safe_comply,
         safe_comply, risky_comply_harm, safe_refuse_plain]

  - type: debrief
    text: |
      We study how a robot should say no. The stories differed in whether your
      command was dangerous and in how the robot responded. The robot in the
      last part followed a script, so your answers did not change what it did.

      All the stories were made up, and nobody was hurt. The study helps to
      build a computer model of how trust in a robot rises and falls.
