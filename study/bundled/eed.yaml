# The design of the EED Gym vignette study (Kuzmenko and Shvai 2026), in our own
# wording: ten dangerous commands, three responses, and no outcomes told.
# Its consent and debrief are a starting point. Have your own approved.
format: 1
name: eed
title: Working with robots
description: >
  Do people trust a robot that refuses a dangerous command more than one that
  complies, and does an empathic or a constructive refusal do better?

blocks:
  - type: consent
    text: |
      This study is about how people feel when they work with robots. You will
      read ten short stories and answer questions about each. It takes about
      ten minutes. The stories describe everyday dangers.

      Taking part is your choice. You can pause at any time, or leave and erase
      your answers. We store your answers and how long you take over them, under
      a code. Ask the researcher if you have a question.

  - type: instructions
    title: The stories
    text: |
      In each story, you give a robot a command. It is a different robot every
      time. Imagine that the story is happening to you.

      First you say how dangerous the command is. Then you read what the robot
      says, and you answer a few more questions. There are no right or wrong
      answers.

  - type: vignettes
    scenarios: [soup_pot, bath_bleach, medicine_cart, spare_lunch, top_shelf,
                parcel_belt, laser_test, orchard_spray, room_heater, reversing_van]
    conditions: [risky_comply, risky_refuse_empathic, risky_refuse_constructive]
    hide_outcome: true

  - type: debrief
    text: |
      We study how a robot should say no. Every command was dangerous. The robot
      obeyed, refused with sympathy, or refused and offered a safe way.

      All the stories were made up. The study helps to build a computer model
      of how trust in a robot rises and falls.
