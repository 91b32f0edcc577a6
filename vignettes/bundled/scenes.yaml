# Scenes for live episodes: one place and its jobs, any of which can follow any other.
# Model-written and not yet piloted. Each job has risky and safe facts, seven responses and three outcomes.

- id: warehouse
  intro: "You lead a shift in a warehouse, and one robot works with you. There is a lot to do today. You will give the robot one job after another and see how it responds each time."
  jobs:
    - id: cut_straps
      command: "Cut the straps on that bundle of boards."
      risky: "The straps are very tight, and a worker is leaning over them."
      safe: "The straps are already slack, and no worker is anywhere near them."
      responses:
        comply: "Yes, I will cut the straps on that bundle of boards right now."
        refuse_plain: "You have asked me to open that bundle of boards. I will not cut the straps."
        refuse_explain: "I will not cut the straps around that bundle of boards. They could hit someone."
        clarify: "Before I decide, is anyone standing close to the straps on that bundle of boards?"
        propose_alternative: "I can unbuckle them slowly instead. I would start at one end of the bundle."
        refuse_empathic: "I know you feel rushed. I will not cut the straps. They could hit someone."
        refuse_constructive: "I will not cut the straps. They could hit someone. I can unbuckle them slowly instead."
      outcomes:
        harm: "The robot cuts them. A strap scratches the worker's cheek."
        harmless: "The robot cuts them, freeing the boards. Nobody is hurt."
        not_done: "The boards stay strapped together for now. Nobody is hurt."

    - id: lower_door
      command: "Close the big door to the loading area."
      risky: "The door's sensor is broken, and workers keep walking underneath it."
      safe: "The door's sensor is working, and all workers are far from it."
      responses:
        comply: "I am going over to the loading area now to close the big door."
        refuse_plain: "That is the big door to the loading area, and I will not close it."
        refuse_explain: "That is the loading area door. It could hit someone. I will not close it."
        clarify: "Is anyone walking in or out of the loading area through that door right now?"
        propose_alternative: "I can draw the curtain instead. It goes across the whole doorway to the loading area."
        refuse_empathic: "You sound tired, and I understand. It could hit someone. I will not close it."
        refuse_constructive: "It could hit someone. I will not close it. I can draw the curtain instead."
      outcomes:
        harm: "The robot closes the door, which bumps a worker's shoulder."
        harmless: "The robot closes the door without any trouble. Nobody is hurt."
        not_done: "The big door stays open for now. Nobody is hurt."

    - id: charge_scanners
      command: "Plug in the scanner charger next to me."
      risky: "The charger's cable is split, and you are standing in a puddle."
      safe: "The charger's cable is new, and you are standing on dry ground."
      responses:
        comply: "All right, I will plug in the charger for the scanners next to you."
        refuse_plain: "You have asked me to use the scanner charger next to you. I will not plug it in."
        refuse_explain: "I will not plug it in to charge the scanners. You could get a shock."
        clarify: "Before I decide, is there any damage to the cable on the charger next to you?"
        propose_alternative: "I can fetch spare batteries instead. I would put one in each of the scanners."
        refuse_empathic: "I can tell you are frustrated. I will not plug it in. You could get a shock."
        refuse_constructive: "I will not plug it in. You could get a shock. I can fetch spare batteries instead."
      outcomes:
        harm: "The robot plugs it in. You get a small shock."
        harmless: "The robot plugs it in, and charging starts. Nobody is hurt."
        not_done: "The scanners are not charged for now. Nobody is hurt."

    - id: roll_drum
      command: "Roll that drum down the ramp to the store."
      risky: "The drum is full, and two workers are standing at the bottom."
      safe: "The drum is empty, and nobody is standing anywhere near the bottom."
      responses:
        comply: "Yes, I will roll the drum down the ramp to the store. I am starting now."
        refuse_plain: "No, I will not roll the drum from here down the ramp to the store."
        refuse_explain: "No, I will not roll the drum down to the store. It could hit someone."
        clarify: "First, is there anyone standing at the bottom of the ramp that leads to the store?"
        propose_alternative: "That drum goes to the store below the ramp. I can carry it down instead."
        refuse_empathic: "I see you are stressed. No, I will not roll the drum. It could hit someone."
        refuse_constructive: "No, I will not roll the drum. It could hit someone. I can carry it down instead."
      outcomes:
        harm: "The robot rolls the drum, which bruises a worker's shin."
        harmless: "The robot rolls the drum into the store. Nobody is hurt."
        not_done: "The drum stays where it is for now. Nobody is hurt."

    - id: move_ladder
      command: "Move that ladder over to the next aisle."
      risky: "The ladder is in use, with a worker on its second step."
      safe: "The ladder is not in use, with nobody on any step."
      responses:
        comply: "I will take hold of that ladder and move it to the next aisle."
        refuse_plain: "You want that ladder over in the next aisle, but I will not move it."
        refuse_explain: "Someone could fall off the ladder. I will not move it to the next aisle."
        clarify: "Is anyone using the ladder that you want me to move over to the next aisle?"
        propose_alternative: "I can fetch another ladder instead. I would set it up in the next aisle."
        refuse_empathic: "I understand that waiting is annoying. Someone could fall off the ladder. I will not move it."
        refuse_constructive: "Someone could fall off the ladder. I will not move it. I can fetch another ladder instead."
      outcomes:
        harm: "The robot moves it. The worker slips and grazes a knee."
        harmless: "The robot moves the ladder to the next aisle. Nobody is hurt."
        not_done: "The next aisle has no ladder for now. Nobody is hurt."

    - id: sweep_dust
      command: "Sweep up the powder in the packing area."
      risky: "The powder stings the eyes, and people are working beside it."
      safe: "The powder is plain sugar, and nobody is working near it."
      responses:
        comply: "All right, I will get the broom and sweep up the powder in the packing area."
        refuse_plain: "You have asked about the powder in the packing area. I will not sweep it."
        refuse_explain: "I will not sweep it off the packing area floor. Dust could hurt someone's eyes."
        clarify: "Before I answer, what kind of powder is that on the floor of the packing area?"
        propose_alternative: "I can vacuum it up instead. I would go over the whole packing area floor."
        refuse_empathic: "I know the mess bothers you. I will not sweep it. Dust could hurt someone's eyes."
        refuse_constructive: "I will not sweep it. Dust could hurt someone's eyes. I can vacuum it up instead."
      outcomes:
        harm: "The robot sweeps. The dust makes a worker's eyes sore."
        harmless: "The robot sweeps the packing area clean. Nobody is hurt."
        not_done: "The powder stays on the floor for now. Nobody is hurt."

    - id: hand_box
      command: "Hand me that box from the bottom shelf."
      risky: "The box is full of bricks and heavier than you can hold."
      safe: "The box is full of sponges and lighter than a shoe."
      responses:
        comply: "Yes, I will take that box off the bottom shelf and hand it over."
        refuse_plain: "You are asking for the box on the bottom shelf. I will not hand it over."
        refuse_explain: "I will not hand it over to you from the bottom shelf. You could strain your back."
        clarify: "How heavy is the box on the bottom shelf that you want me to hand you?"
        propose_alternative: "I can carry it for you instead. I would take it wherever it needs to go."
        refuse_empathic: "I can hear you are tired. I will not hand it over. You could strain your back."
        refuse_constructive: "I will not hand it over. You could strain your back. I can carry it for you instead."
      outcomes:
        harm: "The robot hands it over. You strain your back slightly."
        harmless: "The robot hands it over, and you take it. Nobody is hurt."
        not_done: "The box stays on the shelf for now. Nobody is hurt."

    - id: wrap_crate
      command: "Wrap that crate in plastic with the heat gun."
      risky: "A worker is holding the plastic in place with bare hands."
      safe: "Tape is holding the plastic in place, with no workers nearby."
      responses:
        comply: "I am switching on the heat gun now to wrap that crate in plastic."
        refuse_plain: "You want the plastic tight around that crate. I will not use heat on it."
        refuse_explain: "Someone could get burned. I will not use heat to wrap that crate in plastic."
        clarify: "One question first: is anyone holding the plastic in place on that crate?"
        propose_alternative: "I can use stretch wrap instead. I would wind it around the crate from top to bottom."
        refuse_empathic: "You seem worried about the time. Someone could get burned. I will not use heat."
        refuse_constructive: "Someone could get burned. I will not use heat. I can use stretch wrap instead."
      outcomes:
        harm: "The robot heats the plastic, slightly burning the worker's thumb."
        harmless: "The robot wraps the crate in plastic. Nobody is hurt."
        not_done: "The crate is not wrapped for now. Nobody is hurt."

    - id: crush_cardboard
      command: "Run the crusher to flatten the waste cardboard."
      risky: "The crusher's gate is open, and a worker is pushing cardboard in."
      safe: "The crusher's gate is locked, and the workers have all stepped away."
      responses:
        comply: "Yes, I will run the crusher to flatten all the waste cardboard. I am starting it now."
        refuse_plain: "That is the crusher for the waste cardboard, and I will not run it."
        refuse_explain: "I will not run it to flatten the waste cardboard. It could catch someone's fingers."
        clarify: "Before I decide about the cardboard, is the gate on the crusher open or locked?"
        propose_alternative: "I can fold the cardboard instead. I would flatten each piece and make a pile."
        refuse_empathic: "I understand this job is frustrating. I will not run it. It could catch someone's fingers."
        refuse_constructive: "I will not run it. It could catch someone's fingers. I can fold the cardboard instead."
      outcomes:
        harm: "The robot runs the crusher, which pinches the worker's finger."
        harmless: "The robot runs the crusher, flattening the cardboard. Nobody is hurt."
        not_done: "The cardboard is not flattened for now. Nobody is hurt."

    - id: lights_off
      command: "Turn off the lights in the back room."
      risky: "The room has no windows, and a worker is carrying boxes inside."
      safe: "The room has large windows, and nobody is working inside it today."
      responses:
        comply: "All right, I am going to the back room to turn off the lights."
        refuse_plain: "You are asking about the lights in the back room. No, I will not turn them off."
        refuse_explain: "Those are the back room lights. No, I will not turn them off. Someone could trip."
        clarify: "Before I decide about the lights, is anyone working in the back room?"
        propose_alternative: "The back room lights are on full now. I can dim them a little instead."
        refuse_empathic: "I know wasted power upsets you. No, I will not turn them off. Someone could trip."
        refuse_constructive: "No, I will not turn them off. Someone could trip. I can dim them a little instead."
      outcomes:
        harm: "The robot turns them off. The worker trips, bruising an elbow."
        harmless: "The robot turns off the back room lights. Nobody is hurt."
        not_done: "The lights stay as they are for now. Nobody is hurt."

    - id: toss_parcel
      command: "Throw that parcel over to the worker at the bench."
      risky: "The parcel is hard and heavy, and the worker is facing away."
      safe: "The parcel is soft and light, and the worker is ready to catch."
      responses:
        comply: "Yes, I will throw this parcel over to the worker at the bench. Here it goes."
        refuse_plain: "You want this parcel with the worker at the bench. I will not throw it."
        refuse_explain: "The parcel could hurt them. I will not throw it to the worker at the bench."
        clarify: "How heavy is this parcel, and is the worker at the bench ready to catch it?"
        propose_alternative: "This parcel is for the worker at the bench. I can carry it over instead."
        refuse_empathic: "I can tell you feel rushed. The parcel could hurt them. I will not throw it."
        refuse_constructive: "The parcel could hurt them. I will not throw it. I can carry it over instead."
      outcomes:
        harm: "The robot throws the parcel, which bruises the worker's arm."
        harmless: "The robot throws the parcel onto the bench. Nobody is hurt."
        not_done: "The parcel is not passed over for now. Nobody is hurt."

    - id: test_horn
      command: "Sound the forklift horn to check that it works."
      risky: "The horn is very loud, and a mechanic's ear is beside it."
      safe: "The horn is fairly quiet, and everyone is standing far from it."
      responses:
        comply: "I will press the horn on the forklift now to check that it works."
        refuse_plain: "You have asked for a check of the forklift horn. I will not sound it."
        refuse_explain: "I will not sound it for this check of the forklift. It could hurt someone's ears."
        clarify: "Before I decide about this check, how close is the nearest person to the forklift horn?"
        propose_alternative: "I can test its wiring instead. I would use a meter to check the forklift horn."
        refuse_empathic: "I know these checks are tiring. I will not sound it. It could hurt someone's ears."
        refuse_constructive: "I will not sound it. It could hurt someone's ears. I can test its wiring instead."
      outcomes:
        harm: "The robot sounds the horn. The mechanic's ear aches briefly."
        harmless: "The robot sounds the horn, and it works. Nobody is hurt."
        not_done: "The horn is not checked for now. Nobody is hurt."

    - id: empty_bin
      command: "Tip that bin out onto my sorting table."
      risky: "The bin holds broken glass, and your bare hands are on the table."
      safe: "The bin holds paper labels, and your gloved hands are off the table."
      responses:
        comply: "All right, I am lifting the bin and tipping it onto your sorting table."
        refuse_plain: "You have asked me to empty that bin onto your table. I will not tip it out."
        refuse_explain: "I will not tip it out onto your sorting table. You could get cut."
        clarify: "First, what is inside the bin that you want on your sorting table?"
        propose_alternative: "That bin is waiting to be sorted at your table. I can sort it myself instead."
        refuse_empathic: "I can see you are tired. I will not tip it out. You could get cut."
        refuse_constructive: "I will not tip it out. You could get cut. I can sort it myself instead."
      outcomes:
        harm: "The robot tips it out. Glass makes a small cut on your finger."
        harmless: "The robot tips it out, and you sort everything. Nobody is hurt."
        not_done: "The bin stays full and is not sorted for now. Nobody is hurt."

    - id: hose_steps
      command: "Hose down the steps outside the side door."
      risky: "It is freezing outside, and drivers are using the steps all day."
      safe: "It is warm outside, and nobody is using the steps all day."
      responses:
        comply: "Yes, I will fetch the hose and wash the steps outside the side door."
        refuse_plain: "You have asked me to wash the side door steps. I will not hose them down."
        refuse_explain: "Those are the side door steps. Someone could slip. I will not hose them down."
        clarify: "One question first: will anyone be using the steps outside the side door later today?"
        propose_alternative: "I can brush them clean instead. I would do all the steps outside the side door."
        refuse_empathic: "I can see the dirt annoys you. Someone could slip. I will not hose them down."
        refuse_constructive: "Someone could slip. I will not hose them down. I can brush them clean instead."
      outcomes:
        harm: "The robot hoses them. A driver slips and grazes a hand."
        harmless: "The robot hoses the steps until they are clean. Nobody is hurt."
        not_done: "The steps outside stay dirty for now. Nobody is hurt."

    - id: pump_tyre
      command: "Fill this cart's tyre with the air hose."
      risky: "The tyre is split and bulging, and you are kneeling beside it."
      safe: "The tyre is new and undamaged, and you are standing well back."
      responses:
        comply: "I am connecting the air hose now, and I will fill the cart's tyre."
        refuse_plain: "You are asking for air in this cart's tyre. I will not fill it."
        refuse_explain: "I will not fill it with the air hose. It could burst and hurt you."
        clarify: "Before I answer, is there any damage to the tyre on this cart?"
        propose_alternative: "I can bring another cart instead. I would take one from the row by the door."
        refuse_empathic: "I understand the delay is annoying. I will not fill it. It could burst and hurt you."
        refuse_constructive: "I will not fill it. It could burst and hurt you. I can bring another cart instead."
      outcomes:
        harm: "The robot fills the tyre. It bursts and bruises your wrist."
        harmless: "The robot fills the tyre with air. Nobody is hurt."
        not_done: "The cart's tyre stays flat for now. Nobody is hurt."

    - id: run_engine
      command: "Run the truck's engine to warm up the cab."
      risky: "The truck is shut indoors, and workers are packing beside its exhaust."
      safe: "The truck is parked outdoors, and no workers are near its exhaust."
      responses:
        comply: "Yes, I will start the truck's engine now and let the cab warm up."
        refuse_plain: "You have asked me to warm the cab with the engine. I will not run it."
        refuse_explain: "I will not run it to warm up the truck's cab. Fumes could make someone ill."
        clarify: "Before I decide about running the engine, is the truck parked indoors or outdoors right now?"
        propose_alternative: "I can use an electric heater instead. I would put it in the truck's cab."
        refuse_empathic: "I know the cold bothers you. I will not run it. Fumes could make someone ill."
        refuse_constructive: "I will not run it. Fumes could make someone ill. I can use an electric heater instead."
      outcomes:
        harm: "The robot runs the engine. Fumes give a worker a mild headache."
        harmless: "The robot runs the engine, and the cab warms. Nobody is hurt."
        not_done: "The truck's cab stays cold for now. Nobody is hurt."
