// The blind test's own sentences: statements and questions, with most of the sounds of English.
// They are not in the script for recording a voice, so no voice can play one back whole.

export const SENTENCES = [
  "The ferry leaves the harbour at a quarter past nine.",
  "Would you rather walk home along the river?",
  "She poured the warm milk into a yellow bowl.",
  "Nobody knew why the alarm rang all morning.",
  "A thin layer of snow covered the garage roof.",
  "Where did you put the keys to the garden shed?",
  "The children enjoyed a noisy game on the beach.",
  "We usually measure the flour before we add the eggs.",
  "Turn left at the church, and follow the narrow lane.",
  "His brother bought a good wool jacket for the journey.",
  "Are there any oranges left in the kitchen?",
  "The moon rose slowly over the quiet valley.",
  "I thought the meeting was on Thursday, not on Friday.",
  "A loud crowd gathered outside the town hall.",
  "Please remind me to water the roses this evening.",
  "The old engine coughed twice and then ran smoothly.",
  "How many people are waiting in the main room?",
  "They found a small coin under the loose board.",
  "Her voice was calm, although her hands were shaking.",
  "You will hear a short tone when your order is ready.",
];
