#!/usr/bin/env node
import { CommanderError } from "commander";
import { describeFailure } from "../api/errors";
import { createProgram } from "./program";
import { BAD_INPUT, complain, outliveReaders } from "./terminal";

outliveReaders();
createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) complain(describeFailure(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT;
  });
