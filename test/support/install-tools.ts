export { installTestTools as default } from '../../scripts/support/tools.ts';
