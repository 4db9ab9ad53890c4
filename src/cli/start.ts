import { processWorld } from '../system/world.ts';
import { main } from './main.ts';

/** Runs the program on this process's arguments and streams. */
export function start(): void {
  // What Node has deprecated in a package of ours is no news for a user.
  process.noDeprecation = true;
  // Everything is written by then, and an open connection or a hung credential plugin must not hold Helm up.
  void main(process.argv.slice(2), processWorld()).then((status) => process.exit(status));
}
