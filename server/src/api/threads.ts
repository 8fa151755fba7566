export { controlOf, type Watch } from "../pace";
export { serve, Thread } from "../threads";
