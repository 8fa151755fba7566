import fs from "node:fs";
import manifest from "../../../package.json";
import { packageFile } from "../packageFiles";
import { withGeneratedParts } from "./generate";
import { manualPages, withGeneratedBlocks } from "./manual";

fs.writeFileSync(packageFile("package.json"), `${JSON.stringify(withGeneratedParts(manifest), null, 2)}\n`);
for (const page of manualPages()) fs.writeFileSync(page, withGeneratedBlocks(fs.readFileSync(page, "utf8")));
