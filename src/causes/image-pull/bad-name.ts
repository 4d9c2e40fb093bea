import { allContainers, containerStateOf, flawIn, groupBy, isPlainWait, parseImage, type Container } from '../../kube';
import { defineCause, fix, nodeNoun, observed, type Detection, type Draft, type PodContext } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { pullErrorsOf } from './shared/errors';
import { changeContainers, useRunningImage } from './shared/fixes';

function explainInvalid(ctx: PodContext, container: Container, image: string): Draft {
  const flaw = flawIn(image);
  const { repository } = parseImage(image);
  const corrected = image.replace(repository, () => repository.toLowerCase()).replace(/^\w+:\/\/|\s/g, '');
  const isValid = corrected !== image && flawIn(corrected) === undefined;
  return {
    summary: `${image} is not a valid image name${flaw ? `: ${flaw}` : ''}.`,
    fixes: [
      ...(isValid ? changeContainers(ctx, container, `Write it as ${corrected}`, { image: corrected }) : []),
      ...useRunningImage(ctx, container),
      fix('namespace', `Correct the image of container ${container.name}; its form is REGISTRY/repository:tag`),
    ],
  };
}

/** Invalid names that the kubelet has not tried yet. OpenShift leaves an image blank until a trigger fills it in. */
function detectInSpec(ctx: PodContext): Detection[] {
  const invalid = allContainers(ctx.pod.spec).filter(({ name, image }) => {
    const state = containerStateOf(ctx.pod, name);
    const wasTried = state && !(state.waiting && isPlainWait(state.waiting.reason));
    return !wasTried && image.trim() && flawIn(image) && !pullErrorsOf(ctx).some((error) => error.image === image);
  });
  return [...groupBy(invalid, ({ image }) => image)].map(([image, [container]]) => ({
    ...explainInvalid(ctx, container, image),
    details: { container: container.name, image, registry: parseImage(image).registry },
    evidence: [observed('spec', `The image of container ${container.name} is ${JSON.stringify(image)}.`)],
  }));
}

const detectInErrors = onPullError((ctx, { container, image, row }) => {
  if (row.kind !== 'short-name' || flawIn(image)) return explainInvalid(ctx, container, image);
  const full = `docker.io/${image.includes('/') ? '' : 'library/'}${image}`;
  return {
    summary: `The image name ${image} has no registry, and the runtime on ${nodeNoun(ctx)} will not choose one.`,
    fixes: [
      ...changeContainers(ctx, container, `Write the name in full: ${full}, if it is on Docker Hub`, { image: full }),
      fix('node', 'Add an alias for the short name under /etc/containers/registries.conf.d'),
    ],
  };
});

export default defineCause({
  code: 'image-pull/bad-name',
  title: "The image's name is not valid, or names no registry.",
  explain:
    'The API server accepts any text as an image; the kubelet does not. The usual faults are capital letters, an ' +
    'empty tag, https:// in front, and a template variable that was never filled in. CRI-O can also refuse a name ' +
    'with no registry, where it would have to guess one.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: (ctx, code) => [...detectInErrors(ctx, code), ...(ctx.pod.partial ? [] : detectInSpec(ctx))],
});
