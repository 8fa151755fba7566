export { causeOf, describeFailure, InputError } from "../errors";
