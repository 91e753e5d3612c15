import { killRounds } from './kill-rounds';

const ROUNDS = 100;

const seen = await killRounds(ROUNDS);
console.log(
  `Killed ${ROUNDS} times over ${seen?.sequence} commits. Nothing that was read was lost.`,
);
