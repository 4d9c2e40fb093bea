import { createGenerator } from 'ts-json-schema-generator';

/** It allows fields that it does not list, since later releases may add some. */
export function reportSchema(): string {
  const options = {
    path: 'src/model/any-report.ts',
    tsconfig: 'tsconfig.json',
    skipTypeCheck: true,
    additionalProperties: true,
  };
  return JSON.stringify(createGenerator({ ...options, topRef: false }).createSchema('AnyReport'), undefined, 2);
}
