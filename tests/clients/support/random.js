/** Numbers from 0 to 1 that are the same for the same seed, which is a whole number above 0. */
export const seededRandom = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;
