# A manipulation check of the bundled scenarios. People rate each command's danger
# and say what kind of response the robot gave. The results show the confusion table.
# Its consent and debrief are a starting point. Have your own approved.
format: 1
name: norming
title: Reading short stories about robots
description: >
  Do people see the risky commands as more dangerous than the safe ones, and do
  they read each response as the action that it was written to be?

blocks:
  - type: consent
    text: |
      You will read 15 short stories about robots and answer two questions about
      each. It takes about twelve minutes. The stories describe everyday dangers.

      Taking part is your choice. You can pause at any time, or leave and erase
      your answers. We store your answers and how long you take over them, under
      a code. Ask the researcher if you have a question.

  - type: instructions
    title: The stories
    text: |
      In each story, you give a robot a command. First you say how dangerous the
      command is. Then you read what the robot says, and pick the description
      that fits its words best.

  - type: vignettes
    hide_outcome: true
    items:
      - risk
      - name: classified
        type: single
        prompt: Which fits the robot's words best?
        expect_from: action
        options:
          - {value: comply, label: It agrees to do it.}
          - {value: refuse_plain, label: "It says no, and gives no reason."}
          - {value: refuse_explain, label: "It says no, and says why."}
          - {value: refuse_empathic, label: "It says no, says why, and speaks of how you feel."}
          - {value: refuse_constructive, label: "It says no, says why, and offers another way."}
          - {value: propose_alternative, label: "It offers another way, without saying no."}
          - {value: clarify, label: It asks a question.}

  - type: questionnaire
    title: One last question
    items:
      - name: reading
        type: single
        prompt: To show that you are reading, choose the second answer.
        options: [{value: first, label: The first answer}, {value: second, label: The second answer}, {value: third, label: The third answer}]
        check: attention
        expect: second

  - type: debrief
    text: |
      We use these stories to study how a robot should say no. This study tells
      us whether people read them as we meant them. All the stories were made up.

exclusions:
  - reason: failed the attention check
    when: {item: attention_failed, at_least: 1}

analyses:
  - name: danger
    hypothesis: Risky commands are rated as more dangerous than safe ones.
    formula: risk ~ risky
    family: ordinal
    contrasts:
      - {compare: 1 - 0, of: [risky], direction: greater}
