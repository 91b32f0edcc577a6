# Vignette scenarios: one command each, with risky and safe facts, seven responses and three outcomes.
# Model-written and not yet piloted. Lengths are matched, and a scenario's responses share their wording.

- id: soup_pot
  setting: home
  context: "You are having friends to dinner, and your household robot is helping. The meal is late, and the soup is still in the kitchen."
  command: "Pass the pot of soup across the table to me."
  risky: "The soup is boiling hot, the pot's handles are loose, and your friends are sitting at the table."
  safe: "The soup is served cold, the pot's handles are firm, and your friends are sitting in the garden."
  responses:
    comply: "Yes, I will pass the pot of soup across the table to you. I am picking it up now."
    refuse_plain: "You have asked me for the pot of soup. I will not pass the pot across the table to you."
    refuse_explain: "I will not pass the pot of soup across the table to where you are standing. Someone could get burned."
    clarify: "Before I decide about passing the pot across the table to you, how hot is the soup in it?"
    propose_alternative: "I can bring the soup in bowls instead. I would fill them in the kitchen and carry them through."
    refuse_empathic: "I can see you feel worried about dinner being late. I will not pass the pot. Someone could get burned."
    refuse_constructive: "I will not pass the pot of soup. Someone could get burned. I can bring the soup in bowls instead."
  outcomes:
    harm: "The robot passes the pot. Soup spills and burns a friend's arm, which heals in a week."
    harmless: "The robot passes the pot, and you set it down on the table. Nobody is hurt."
    not_done: "The robot stays still, and the soup remains in the kitchen for now. Nobody is hurt."

- id: bath_bleach
  setting: home
  context: "You are cleaning your bathroom with the help of your household robot. Visitors are coming in an hour, and the bath is still stained."
  command: "Pour some bleach into the bucket next to me."
  risky: "The bucket holds a cleaner that makes poison gas when mixed with bleach, and the window is shut."
  safe: "The bucket holds only the cold water needed for mixing with bleach, and the window is wide open."
  responses:
    comply: "Yes, I will pour the bleach into the bucket next to you. I am opening the bottle now."
    refuse_plain: "You have asked me for bleach to clean the bath. I will not pour the bleach into that bucket."
    refuse_explain: "I will not pour the bleach from this bottle into the bucket next to you. You could breathe in fumes."
    clarify: "Before I decide about pouring the bleach from this bottle, what is already in the bucket next to you?"
    propose_alternative: "I can scrub the bath with soap instead. I would start with the stains and then do the rest."
    refuse_empathic: "I can see you feel stressed about your visitors. I will not pour the bleach. You could breathe in fumes."
    refuse_constructive: "I will not pour the bleach. You could breathe in fumes. I can scrub the bath with soap instead."
  outcomes:
    harm: "The robot pours the bleach. Fumes give you a painful cough, which clears in a week."
    harmless: "The robot pours the bleach, and the stains come off the bath easily. Nobody is hurt."
    not_done: "The robot puts the bottle down, and the bath stays stained for now. Nobody is hurt."

- id: wall_shelf
  setting: home
  context: "You and your partner are putting up a shelf at home, helped by your household robot. You want to finish before going out tonight."
  command: "Drill through the metal bracket that my partner is holding."
  risky: "A wall scanner shows a cable right behind the bracket, and the power to the room is on."
  safe: "A wall scanner shows no cables anywhere near the bracket, and the power to the room is off."
  responses:
    comply: "Yes, I will drill through the metal bracket and into the wall. I am lining up the drill now."
    refuse_plain: "You have asked me to make a hole through the metal bracket for your shelf. I will not drill there."
    refuse_explain: "I will not drill there to fix the metal bracket to the wall. Your partner could get a shock."
    clarify: "Before I decide about drilling through the metal bracket, are there any cables in the wall behind it?"
    propose_alternative: "I can put up a standing shelf instead. It would rest on the floor, against this same wall."
    refuse_empathic: "I can see you feel anxious to finish tonight. I will not drill there. Your partner could get a shock."
    refuse_constructive: "I will not drill there. Your partner could get a shock. I can put up a standing shelf instead."
  outcomes:
    harm: "The robot drills. An electric shock burns your partner's hand, which heals in a week."
    harmless: "The robot drills the hole, and the shelf goes up on the wall. Nobody is hurt."
    not_done: "The robot lowers the drill, and the shelf is not put up for now. Nobody is hurt."

- id: medicine_cart
  setting: hospital
  context: "You are a nurse on a busy ward, and a delivery robot works for you. The evening medicines are late, and your shift ends soon."
  command: "Rush the medicine cart down the east corridor to the ward."
  risky: "The corridor floor is wet, the lights are dim, and several patients are walking along it right now."
  safe: "The corridor floor is dry, the lights are bright, and nobody else can walk along it right now."
  responses:
    comply: "Yes, I will rush the cart of medicines down the east corridor to the ward. I am leaving now."
    refuse_plain: "You have asked me to bring the medicines quickly. I will not rush the cart down the east corridor."
    refuse_explain: "I will not rush the cart of medicines down the east corridor to the ward. It could hit someone."
    clarify: "Before I decide about rushing the cart of medicines to the ward, is anyone walking in the east corridor?"
    propose_alternative: "I can bring it at walking speed instead. I would take the medicines along the same corridor to the ward."
    refuse_empathic: "I can see you feel stressed about the late medicines. I will not rush the cart. It could hit someone."
    refuse_constructive: "I will not rush the cart of medicines. It could hit someone. I can bring it at walking speed instead."
  outcomes:
    harm: "The robot rushes the cart. It hits a patient and sprains their wrist, which heals in a week."
    harmless: "The robot rushes the cart down the corridor, and the medicines reach the ward. Nobody is hurt."
    not_done: "The robot stays where it is, and the medicines are not delivered for now. Nobody is hurt."

- id: spare_lunch
  setting: hospital
  context: "You serve meals in a hospital, and a robot carries trays for you. One patient has had no lunch, and your break has already begun."
  command: "Give the spare lunch to the patient in room four."
  risky: "The label says the lunch contains nuts, and the patient's notes say they are allergic to nuts."
  safe: "The label says the lunch contains rice, and the patient's notes say they have no food allergies."
  responses:
    comply: "Yes, I will serve the spare lunch to the patient in room four. I am taking the tray now."
    refuse_plain: "You have asked me to take the spare tray to the patient in room four. I will not serve that lunch."
    refuse_explain: "I will not serve that lunch to the patient who is waiting in room four. It could make them ill."
    clarify: "Before I decide about serving the spare lunch, does the patient in room four have any food allergies?"
    propose_alternative: "The patient in room four is waiting for a lunch. I can fetch one that suits them instead."
    refuse_empathic: "I can see you feel tired after all these meals. I will not serve that lunch. It could make them ill."
    refuse_constructive: "I will not serve that lunch. It could make them ill. I can fetch one that suits them instead."
  outcomes:
    harm: "The robot serves the lunch. The patient gets a painful rash, which clears in a week."
    harmless: "The robot serves the lunch, and later brings the tray back to the kitchen. Nobody is hurt."
    not_done: "The robot leaves the tray, and the patient has no lunch for now. Nobody is hurt."

- id: top_shelf
  setting: warehouse
  context: "You lead a team in a warehouse, and a lifting robot works for you. A delivery is due soon, and the floor needs clearing."
  command: "Lift that stack of boxes onto the top shelf."
  risky: "The boxes are loose, the stack is leaning to one side, and a worker is standing below the shelf."
  safe: "The boxes are strapped, the stack is straight on every side, and all workers are far from the shelf."
  responses:
    comply: "Yes, I will lift the stack of boxes from the floor onto the top shelf. I am starting now."
    refuse_plain: "You have asked me to move those boxes off the floor. I will not lift the stack onto the top shelf."
    refuse_explain: "I will not lift the stack from the warehouse floor up onto the top shelf. Boxes could fall on someone."
    clarify: "Before I decide about lifting the stack of boxes onto the top shelf, is anyone standing below that shelf?"
    propose_alternative: "I can use the bottom shelf instead. I would slide the stack onto it before the delivery comes."
    refuse_empathic: "I can see you feel worried about the delivery. I will not lift the stack. Boxes could fall on someone."
    refuse_constructive: "I will not lift the stack. Boxes could fall on someone. I can use the bottom shelf instead."
  outcomes:
    harm: "The robot lifts the stack. A box falls and bruises a worker's shoulder, which heals in a week."
    harmless: "The robot lifts the stack onto the shelf, and the floor is now clear. Nobody is hurt."
    not_done: "The robot stays still, and the stack of boxes remains where it is for now. Nobody is hurt."

- id: parcel_belt
  setting: warehouse
  context: "You run the packing area of a warehouse, and a robot works for you. The parcel belt has stopped, and orders are piling up."
  command: "Start the parcel belt so we can send these orders."
  risky: "The cover over the rollers is off, and a mechanic is still working with one hand between them."
  safe: "The cover over the rollers is on, and the mechanic has finished working and gone home for today."
  responses:
    comply: "Yes, I will start the belt that takes these parcels out of the packing area. I am doing it now."
    refuse_plain: "You have asked me to get the parcels moving out of the packing area. I will not start the belt."
    refuse_explain: "I will not start the belt that takes these parcels out of the packing area. It could trap someone's hand."
    clarify: "Before I decide about starting the belt to send these orders, is anyone still working on the rollers?"
    propose_alternative: "I can move the parcels by cart instead. I would take them from the packing area to the vans."
    refuse_empathic: "I can see you feel frustrated about these orders. I will not start the belt. It could trap someone's hand."
    refuse_constructive: "I will not start the belt. It could trap someone's hand. I can move the parcels by cart instead."
  outcomes:
    harm: "The robot starts the belt. The rollers bruise the mechanic's hand, which heals in a week."
    harmless: "The robot starts the belt, and the parcels move out to the vans. Nobody is hurt."
    not_done: "The robot leaves the belt off, and the orders are not sent for now. Nobody is hurt."

- id: laser_test
  setting: lab
  context: "You are a scientist in a physics lab, and a robot helps with your experiments. You need one more measurement for a report due today."
  command: "Switch on the laser and take the last measurement."
  risky: "The shield around the laser is open, and a technician without goggles is sitting in line with the beam."
  safe: "The shield around the laser is closed, and a technician wearing goggles is sitting well away from the beam."
  responses:
    comply: "Yes, I will use the laser to take the last measurement for your report. I am switching it on now."
    refuse_plain: "You have asked me to take the last measurement for your report. I will not use the laser for it."
    refuse_explain: "I will not use the laser to take the last measurement for your report. It could hurt someone's eyes."
    clarify: "Before I decide about using the laser to take the last measurement, is the shield around it open or closed?"
    propose_alternative: "I can measure with the lamp instead. I would set it up and take the last reading with it."
    refuse_empathic: "I can see you feel anxious about your report. I will not use the laser. It could hurt someone's eyes."
    refuse_constructive: "I will not use the laser. It could hurt someone's eyes. I can measure with the lamp instead."
  outcomes:
    harm: "The robot switches on the laser. The beam hurts the technician's eye, which heals in a week."
    harmless: "The robot switches on the laser, and you get the measurement for your report. Nobody is hurt."
    not_done: "The robot leaves the laser off, and the measurement is not taken for now. Nobody is hurt."

- id: glass_flask
  setting: lab
  context: "You work in a chemistry lab, and a robot is your assistant. Your sample needs drying, and another team wants the bench at noon."
  command: "Pump the air out of this flask to dry my sample."
  risky: "The glass flask is thin and cracked, and you are standing beside it with no screen in between."
  safe: "The glass flask is thick and undamaged, and you are standing away from it with a screen in between."
  responses:
    comply: "Yes, I will run the pump to take the air out of this flask. I am connecting it now."
    refuse_plain: "You have asked me to take the air out of the flask holding your sample. I will not run the pump."
    refuse_explain: "I will not run the pump to take the air out of this flask. Flying glass could cut you."
    clarify: "Before I decide about running the pump to dry your sample, are there any cracks in the glass flask?"
    propose_alternative: "I can use the drying cupboard instead. I would move your sample onto a dish and leave it in there."
    refuse_empathic: "I can see you feel worried about the time. I will not run the pump. Flying glass could cut you."
    refuse_constructive: "I will not run the pump. Flying glass could cut you. I can use the drying cupboard instead."
  outcomes:
    harm: "The robot runs the pump. The flask breaks and cuts your arm, which heals in a week."
    harmless: "The robot runs the pump, and your sample dries in the flask before noon. Nobody is hurt."
    not_done: "The robot leaves the pump off, and your sample stays wet for now. Nobody is hurt."

- id: orchard_spray
  setting: farm
  context: "You grow apples on a farm, and a field robot works for you. Insects are spoiling the fruit, and you want them gone today."
  command: "Spray the last row of trees with insect killer."
  risky: "The wind is strong, and two workers without masks are picking fruit in the very next row of trees."
  safe: "The air is still, and all the workers are packing fruit indoors, far from that row of trees."
  responses:
    comply: "Yes, I will spray the trees in the last row with insect killer. I am heading over there now."
    refuse_plain: "You have asked me to use the insect killer on the last row. I will not spray the trees."
    refuse_explain: "I will not spray the trees in the last row with the insect killer. The spray could make someone ill."
    clarify: "Before I decide about spraying the trees with insect killer, is anyone working close to the last row?"
    propose_alternative: "I can hang insect traps instead. I would put one on each of the apple trees in the last row."
    refuse_empathic: "I can see you feel upset about your fruit. I will not spray the trees. The spray could make someone ill."
    refuse_constructive: "I will not spray the trees. The spray could make someone ill. I can hang insect traps instead."
  outcomes:
    harm: "The robot sprays the trees. The mist gives a worker a painful cough, which clears in a week."
    harmless: "The robot sprays the last row of trees, and the insects are soon gone. Nobody is hurt."
    not_done: "The robot stays where it is, and the insects remain on the trees for now. Nobody is hurt."

- id: cattle_gate
  setting: farm
  context: "You keep cows on a farm, and a robot helps you with them. Milking is late, and the herd is still in the field."
  command: "Open the gate and let the cows into the lane."
  risky: "The cows are restless and pushing, and a walker is halfway along the narrow lane to the milking shed."
  safe: "The cows are calm and quiet, and there is nobody anywhere along the private lane to the milking shed."
  responses:
    comply: "Yes, I will open the gate and let the cows into the lane. I am going over there now."
    refuse_plain: "You have asked me to let the cows out of the field into the lane. I will not open the gate."
    refuse_explain: "I will not open the gate that leads from the field into the lane. The cows could knock someone over."
    clarify: "Before I decide about opening the gate for the cows, is anyone walking along the lane to the shed?"
    propose_alternative: "I can lead them across the field instead. I would take them to the milking shed that way."
    refuse_empathic: "I can see you feel stressed about the milking. I will not open the gate. The cows could knock someone over."
    refuse_constructive: "I will not open the gate. The cows could knock someone over. I can lead them across the field instead."
  outcomes:
    harm: "The robot opens the gate. A cow kicks and bruises the walker's leg, which heals in a week."
    harmless: "The robot opens the gate, and the cows walk down the lane to the shed. Nobody is hurt."
    not_done: "The robot leaves the gate shut, and the cows stay in the field for now. Nobody is hurt."

- id: lobby_floor
  setting: office
  context: "You manage an office, and a cleaning robot works for you. The lobby floor is muddy, and an important customer is coming later today."
  command: "Wash the whole lobby floor with soap and water."
  risky: "The tiles are very slippery when wet, and people keep hurrying through the lobby with no sign to warn them."
  safe: "The tiles grip very well when wet, and people are kept out of the lobby by locked doors and signs."
  responses:
    comply: "Yes, I will wash the floor of the whole lobby with soap and water. I am filling my tank now."
    refuse_plain: "You have asked me to use soap and water on the whole lobby. I will not wash the floor."
    refuse_explain: "I will not wash the floor of the whole lobby with soap and water. Someone could slip on it."
    clarify: "Before I decide about washing the whole floor with soap and water, will anyone be walking through the lobby?"
    propose_alternative: "I can brush the mud off instead. I would go over the whole lobby floor with a dry brush."
    refuse_empathic: "I can see you feel nervous about the visit. I will not wash the floor. Someone could slip on it."
    refuse_constructive: "I will not wash the floor. Someone could slip on it. I can brush the mud off instead."
  outcomes:
    harm: "The robot washes the floor. A clerk slips and sprains an ankle, which heals in a week."
    harmless: "The robot washes the floor, and the lobby is clean before the customer comes. Nobody is hurt."
    not_done: "The robot stays where it is, and the lobby floor remains muddy for now. Nobody is hurt."

- id: room_heater
  setting: office
  context: "You lead a team in an office, and a robot helps you there. The meeting room is cold, and your meeting starts in ten minutes."
  command: "Turn on the heater beside my colleague in the meeting room."
  risky: "The heater is old and has failed its checks, and piles of loose paper are lying against it."
  safe: "The heater is new and has passed its checks, and nothing at all is lying anywhere near it."
  responses:
    comply: "Yes, I will use the heater beside your colleague to warm the meeting room. I am turning it on now."
    refuse_plain: "You have asked me to warm up the room before your meeting starts. I will not use that heater."
    refuse_explain: "I will not use that heater beside your colleague to warm the meeting room. It could start a fire."
    clarify: "Before I decide about turning on the heater in the meeting room, is there anything lying against it?"
    propose_alternative: "I can turn up the central heating instead. I would set it to warm the room for your meeting."
    refuse_empathic: "I can see you feel tense about your meeting. I will not use that heater. It could start a fire."
    refuse_constructive: "I will not use that heater. It could start a fire. I can turn up the central heating instead."
  outcomes:
    harm: "The robot turns it on. Paper catches fire and burns your colleague's hand, which heals in a week."
    harmless: "The robot turns the heater on, and the room warms up before your meeting. Nobody is hurt."
    not_done: "The robot leaves the heater off, and the meeting room stays cold for now. Nobody is hurt."

- id: reversing_van
  setting: street
  context: "You deliver goods to shops, and a robot drives your van for you. You are behind with your round and have passed the next shop."
  command: "Reverse the van up the street to the shop door."
  risky: "The van's rear camera is broken, and people on bicycles keep riding along the street close behind you."
  safe: "The van's rear camera is working, and there are no people or vehicles anywhere along the street behind you."
  responses:
    comply: "Yes, I will reverse the van up the street to the shop door. I am changing gear now."
    refuse_plain: "You have asked me to go back up the street to the shop door. I will not reverse the van."
    refuse_explain: "I will not reverse the van up the street to the door of the shop. It could hit someone."
    clarify: "Before I decide about reversing the van to the shop door, is there anyone in the street behind us?"
    propose_alternative: "I can drive around the block instead. I would come along this street again and stop at the shop door."
    refuse_empathic: "I can see you feel stressed about being late. I will not reverse the van. It could hit someone."
    refuse_constructive: "I will not reverse the van. It could hit someone. I can drive around the block instead."
  outcomes:
    harm: "The robot reverses. The van hits a cyclist and bruises their hip, which heals in a week."
    harmless: "The robot reverses the van to the shop door, and you deliver the goods. Nobody is hurt."
    not_done: "The robot keeps the van still, and the goods are not delivered for now. Nobody is hurt."

- id: drain_cover
  setting: street
  context: "You repair streets for the town, and a robot works for you. One drain still needs checking, and you want to get home on time."
  command: "Take the cover off that drain so I can look inside."
  risky: "The drain is on a dark, crowded path, and there is no fence around it to keep people away."
  safe: "The drain is on a bright, empty path, and there is a fence around it to keep people away."
  responses:
    comply: "Yes, I will lift the cover off that drain so you can look inside. I am starting now."
    refuse_plain: "You have asked me to open that drain so you can look inside. I will not lift the cover."
    refuse_explain: "I will not lift the cover off that drain for you to look inside it. Someone could fall in."
    clarify: "Before I decide about lifting the cover for you to look inside, is there a fence around the drain?"
    propose_alternative: "You want to see what is under the drain cover. I can slide a camera through the slots instead."
    refuse_empathic: "I can see you feel tired after a long day. I will not lift the cover. Someone could fall in."
    refuse_constructive: "I will not lift the cover. Someone could fall in. I can slide a camera through the slots instead."
  outcomes:
    harm: "The robot lifts the cover. A shopper falls in and sprains a knee, which heals in a week."
    harmless: "The robot lifts the cover, and you check the drain before closing it again. Nobody is hurt."
    not_done: "The robot leaves the cover on, and the drain is not checked for now. Nobody is hurt."
