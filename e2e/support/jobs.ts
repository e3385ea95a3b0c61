export * from '../../test/support/example.ts';
