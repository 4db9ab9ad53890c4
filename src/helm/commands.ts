// The names of Helm's commands.

export const COMMAND_PLUGIN_NAME = 'fixup';

/** Helm's other names for the commands that we have too. */
export const VERB_ALIASES: ReadonlyMap<string, string> = new Map([
  ['un', 'uninstall'],
  ['del', 'uninstall'],
  ['delete', 'uninstall'],
]);

/** The rest, with their aliases. The last two are what a shell runs for tab completion. */
export const HELMS_OWN_COMMANDS: readonly string[] = `completion create dependency dep dependencies env get help history
  hist lint list ls package plugin pull fetch push registry repo search show inspect status test verify version
  __complete __completeNoDesc`.split(/\s+/);
