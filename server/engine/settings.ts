import type { ProfileSet } from '@/lib/profiles/profile-set';
import type { RuleSettings } from '@/lib/profiles/schema';

export interface EngineSettings {
  profiles: ProfileSet;
  rules: RuleSettings;
}
