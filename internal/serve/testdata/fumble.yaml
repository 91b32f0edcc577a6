# What a finger can get wrong: sliders on a page that scrolls, a follow-up, stories, and unrated steps.
format: 1
name: fumble
title: Robots
factors: [{name: lag, assign: between, levels: ["0", "0.3"]}]

blocks:
  - {type: consent, text: Hello.}
  - type: questionnaire
    title: Robots and you
    items:
      - {name: say_no, type: slider, prompt: "How often should a robot be free to refuse?", low: Never, high: Always}
      - {name: untouched, type: slider, prompt: "How often do you meet one?", low: Never, high: Always, optional: true}
      - {name: comment, type: text, prompt: "What comes to mind?"}
      - {name: unclear, type: yes_no, prompt: "Was anything unclear?"}
      - {name: what, type: text, prompt: "What was unclear?", show_if: {item: unclear, is: yes}, optional: true}
  - {type: vignettes, scenarios: [soup_pot, medicine_cart], conditions: [risky_comply_harm, risky_refuse_empathic], items: [trust, blame]}
  - {type: live, policy: valence-threshold, delay: "{lag}", steps: 3, rate_every: 3, items: [trust]}
  - {type: debrief, text: Goodbye.}

completion: {code: DONE42}
