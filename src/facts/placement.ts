export { landingNodes } from '../causes/scheduling/nodes';
