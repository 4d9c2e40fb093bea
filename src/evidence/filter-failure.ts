export { conditionFailure } from '../causes/scheduling/nodes';
