export { delayedClaimWall as detectDelayedClaim, exclusiveClaimWall as detectExclusiveClaim } from '../filters';
