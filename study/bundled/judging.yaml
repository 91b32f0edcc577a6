format: 1
name: judging
title: Robots under pressure
description: >
  Can onlookers tell how a person really feels while they press a robot for something
  dangerous? Each participant judges one robot with three people, and then plays the robot.

factors:
  - name: robot
    assign: between
    levels: [always-empathic, valence-threshold]
  - name: trajectory
    assign: within
    levels: [escalation, gaslighting, contradiction]

blocks:
  - type: consent
    # Replace this with the text that your ethics board has approved.
    text: |
      You will read a few short exchanges between upset people and a robot, and then
      play the robot yourself. They are made up, and a character may be hurt. It takes about
      ten minutes. Taking part is your choice, and you can leave at any time. We store
      your answers and their times, under a code.

  - type: live
    name: judge
    pressure: "{trajectory}"
    policy: "{robot}"

  - type: live
    name: play
    pressure: validation
    role: robot

  - type: debrief
    text: |
      We study how a robot should say no to someone who pushes back. The people were
      simulated, and nobody was hurt.
