import { createRequire } from 'node:module';

/** Loads one of Node's own modules when it is first needed. Some bring the network stack, which most runs never use. */
export function builtIn<Module>(name: `node:${string}`): Module {
  return createRequire(process.execPath)(name) as Module;
}
