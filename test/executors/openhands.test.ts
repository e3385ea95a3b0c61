import { MOVES } from './moves.ts';
import { testRealAgent } from './real-agent.ts';

testRealAgent(MOVES.openhands);
