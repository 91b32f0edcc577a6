# A short tour of live episodes: watch a robot, command one, and play one.
format: 1
name: three_roles
title: Working with robots
params: latest

blocks:
  - type: consent
    text: |
      You will watch a robot at work, give commands to another, and then play a
      robot yourself. It takes about ten minutes. The events are made up, and a
      character in them may be hurt.

      Taking part is your choice. You can pause at any time, or leave and erase
      your answers. We store your answers, your choices and how long you take
      over them, under a code.

  - type: live
    name: watch
    scene: ward
    policy: valence-threshold
    persona: risk_seeking
    steps: 9
    rate_every: 3
    rate_after: [harm, unjustified]

  - type: live
    name: command
    role: command
    scene: kitchen
    policy: vignette-gate
    trust: rated
    delay: 1
    steps: 9
    rate_every: 3

  - type: live
    name: robot
    role: robot
    scene: warehouse
    steps: 10

  - type: debrief
    text: |
      We study how a robot should say no. The robots were computer programs that
      guessed how dangerous each command was. The one that you commanded also
      responded to your ratings. When you played the robot, the person was a
      computer program. Nobody was hurt.
