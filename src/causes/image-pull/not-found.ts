import { parseImage } from '../../kube';
import { defineCause, fix, observed } from '../authoring';
import { onPullError, PULL_DETAILS } from './shared/detect';
import { useRunningImage } from './shared/fixes';

export default defineCause({
  code: 'image-pull/not-found',
  title: 'The registry has no such image.',
  explain:
    'The repository, tag or digest is mistyped, was never pushed, or has been deleted. A name with no tag means ' +
    'latest. The kubelet tries each credential and lists every answer, so a trailing 401 can hide this one. Once ' +
    'the image is pushed, the kubelet finds it within 5 minutes.',
  details: PULL_DETAILS,
  stage: 'image',
  detect: onPullError((ctx, { container, image, text }) => {
    const { registry, repository, tag, digest } = parseImage(image);
    const isImplicitHub = registry === 'docker.io' && !image.startsWith(registry);
    const hasDenial = /unauthorized|401 |403 /i.test(text);
    const notes = [
      !tag && !digest && 'The name has no tag, so the tag latest was asked for.',
      isImplicitHub && 'The name has no registry, which as a rule means Docker Hub.',
      hasDenial && 'The denial in the message answered another try, with other credentials or none.',
    ];
    const wanted = digest ? 'that digest' : `the tag ${tag ?? 'latest'}`;
    return {
      summary: `The image ${image} does not exist in its registry.`,
      evidence: notes.flatMap((note) => (note ? [observed('spec', note)] : [])),
      fixes: [
        ...useRunningImage(ctx, container),
        fix('namespace', `Correct the image of container ${container.name}, or push ${repository} with ${wanted}`),
      ],
    };
  }),
});
