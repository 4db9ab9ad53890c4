// Installs the real programs that the tests run. Each test command does so too, but two must not do it at once.
import { installTestTools } from './support/tools.ts';

installTestTools();
