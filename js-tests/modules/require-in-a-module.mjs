// Using require in an ES module gets advice.
/* global require */
require("node:fs");
