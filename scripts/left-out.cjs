// Takes the place of a library that build.ts leaves out of the bundle.
