// Things that must be told apart. Each differs from every other in shape, whatever its colour.

/** Outlines about 40 units across, around the origin, with their colours. */
export const TOKENS = [
  ["M22 0Q6-24-11-4L-22-14V14L-11 4Q6 24 22 0Z", "#e03a2f"], // red fish
  ["M0-22L6-8L22-7L10 4L14 19L0 11L-14 19L-10 4L-22-7L-6-8Z", "#ffd92e"], // yellow star
  ["M0-22L17 0L0 22L-17 0Z", "#7b3fb5"], // purple diamond
  ["M0-20a20 20 0 1 0 .1 0ZM0-11a11 11 0 1 1-.1 0Z", "#fffdf5"], // white ring
  ["M0-20L21 17H-21Z", "#ff8c1a"], // orange triangle
  ["M-16-16H16V16H-16Z", "#2b2b35"], // black square
  ["M0 19C-36-6-13-29 0-10C13-29 36-6 0 19Z", "#ff9cc7"], // pink heart
  ["M-7-19H7V-7H19V7H7V19H-7V7H-19V-7H-7Z", "#2fa84f"], // green cross
  ["M9-19A20 20 0 1 0 19 10A16 16 0 0 1 9-19Z", "#2350d0"], // blue moon
  ["M0-19Q13-19 13 0Q13 8 20 14H6a6 6 0 0 1-12 0H-20Q-13 8-13 0Q-13-19 0-19Z", "#9a5b2b"], // brown bell
];
