// Before any test file starts, so that two of them never install one program at once.
import { tool, TOOL_NAMES } from '../../scripts/support/tools.ts';

export default function installTools() {
  for (const name of TOOL_NAMES.filter((each) => each !== 'yq' && each !== 'time')) tool(name);
}
