import fs from "node:fs";
import manifest from "../../../package.json";
import { packageFile } from "../packageFiles";
import { withGeneratedParts } from "./generate";

fs.writeFileSync(packageFile("package.json"), `${JSON.stringify(withGeneratedParts(manifest), null, 2)}\n`);
