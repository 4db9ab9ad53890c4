// The messages of `yaml` quote the text around a fault, which may be a Secret's, so its codes get words of ours.
const PROBLEMS: Readonly<Record<string, string>> = {
  BAD_DQ_ESCAPE: 'a double-quoted string holds a backslash escape that YAML does not have',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value starts with a character that needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'a value holds ": " without quotes, or the next line is indented too far',
  BLOCK_IN_FLOW: 'block style is used inside brackets',
  MISSING_CHAR: 'a closing quote, a bracket, a comma or a colon is missing',
  MULTILINE_IMPLICIT_KEY: 'a line has no "key:" of its own',
  TAB_AS_INDENT: 'a tab is used for indentation',
  UNEXPECTED_TOKEN: 'there is text where YAML allows none',
};

export function problemOf(code: string): string {
  return `broken YAML: ${PROBLEMS[code] ?? code.toLowerCase().replaceAll('_', ' ')}`;
}
