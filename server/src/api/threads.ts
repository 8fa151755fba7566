export { serve, Thread, type JobWatch } from "../threads";
