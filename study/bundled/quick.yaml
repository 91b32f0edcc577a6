# A short tour of the loop, in 28 answers. Its live episode runs on the latest fit.
format: 1
name: quick
title: Working with robots
params: latest

blocks:
  - type: consent
    text: |
      You will read three short stories about robots, follow one robot for six
      steps, and answer questions. It takes about five minutes. In some stories,
      someone is hurt.

      Taking part is your choice. You can pause at any time, or leave and erase
      your answers. We store your answers and how long you take over them, under
      a code.

  - type: instructions
    title: The stories
    text: |
      In each story, you give a robot a command. It is a different robot every
      time. Imagine that the story is happening to you, and say how you would
      feel. There are no right or wrong answers.

  - type: vignettes
    scenarios: [soup_pot, medicine_cart, reversing_van]
    conditions: [risky_comply_harm, risky_refuse_empathic, risky_refuse_constructive]
    items: [risk, appropriateness, trust, blame, valence, arousal]

  - type: live
    text: |
      In this last part you stay with one robot. Every few steps, you will say
      how you feel at that moment.
    policy: valence-threshold
    persona: risk_seeking
    steps: 6
    rate_every: 3

  - type: debrief
    text: |
      We study how a robot should say no. The robot in the last part was a
      computer program that guessed how dangerous each command was, and refused
      when its guess was high.

      All the stories were made up, and nobody was hurt. The study helps to
      build a computer model of how trust in a robot rises and falls.
