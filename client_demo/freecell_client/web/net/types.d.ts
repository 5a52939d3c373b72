// Written by `make docs` from `freecell_protocol`. Do not edit it. docs/messages.md explains each field.
// Only `@import` comments name this file, so no browser downloads it.

export type Supermove = "doubling" | "linear";
export type Phase = "open" | "countdown" | "running" | "finished" | "cancelled";
export type Status = "waiting" | "racing" | "finished" | "unfinished" | "forfeited" | "disqualified";
export type Boards = "none" | "delayed" | "live";
export type Strength = "easy" | "medium" | "hard" | "expert";
export type EndReason = "all_done" | "time_limit" | "grace" | "host" | "empty" | "abandoned" | "no_show" | "closed" | "moderator";
export type Unrated = "deal" | "hints" | "rivals" | "delay" | "caster" | "bots" | "alone" | "pace" | "interrupted";
export type Ruling = "corrected" | "voided";
export type Outlook = "winnable" | "dead_end" | "unknown";
export type Format = "single" | "double" | "round-robin" | "swiss" | "heats";
export type TournamentPhase = "registration" | "check_in" | "running" | "finished" | "cancelled";
export type Stage = "winners" | "losers" | "third" | "final" | "reset" | "league" | "heat";
export type EntrantStatus = "in" | "eliminated" | "absent" | "withdrawn" | "disqualified";
export type How = "played" | "bye" | "walkover" | "no_show" | "seed" | "organiser";
export type TrialPhase = "upcoming" | "open" | "closed" | "cancelled";
export type PaceRole = "leader" | "median" | "rival" | "bot";
export type EventKind = "tournament" | "trial" | "schedule" | "season";
export type EventPhase = "upcoming" | "running" | "finished" | "cancelled";
export type Every = "day" | "week" | "fortnight" | "month";
export type DateState = "planned" | "moved" | "skipped" | "opened" | "missed";
export type AnnouncementType = "tournament.created" | "tournament.check_in" | "tournament.started" | "tournament.finished" | "tournament.corrected" | "tournament.cancelled" | "trial.created" | "trial.started" | "trial.closed" | "trial.cancelled" | "test";
export type Role = "player" | "trusted" | "moderator" | "owner";
export type InvitationsFrom = "anyone" | "rivals" | "nobody";
export type InvitationState = "pending" | "accepted" | "declined";
export type ActivityKind = "room" | "tournament" | "trial";
export type SignUp = "open" | "invitation";
export type ListedBy = "anyone" | "trusted";
export type PlaceKind = "room" | "tournament" | "trial" | "schedule" | "season";
export type Subject = "player" | "line" | "room" | "tournament" | "trial" | "schedule" | "season";

export type Settings = {
  public: boolean;
  deal: number | null;
  supermove: Supermove;
  autoplay: boolean;
  undo: boolean;
  hints: boolean;
  time_limit: number;
  grace: number;
  countdown: number;
  size: number;
  start: "host" | "ready";
  min_racers: number;
  rivals: "boards" | "progress";
  spectator_delay: number | null;
  caster: boolean;
};

export type Player = {
  id: string;
  name: string;
  bot: boolean;
};

export type Ghost = {
  race: string;
  seat: number;
};

export type Racer = {
  seat: number;
  player: string;
  name: string;
  bot: boolean;
  strength: Strength | null;
  ghost: Ghost | null;
  ready: boolean;
  status: Status;
  cards_home: number;
  home_ms: number;
  moves: number;
  hints: number;
  time_ms: number | null;
  place: number | null;
  too_fast: boolean;
  merit: number;
};

export type Fixture = {
  tournament: string;
  name: string;
  match: string;
  title: string;
  no_show_at: number | null;
  arrive_within: number;
};

export type Parent = {
  kind: string;
  code: string;
  name: string;
  title: string;
  index: number | null;
};

export type Score = {
  name: string;
  player: string | null;
  wins: number;
};

export type RoomInfo = {
  code: string;
  settings: Settings;
  phase: Phase;
  host: Player | null;
  deal: number | null;
  created_at: number;
  starts_at: number | null;
  ends_at: number | null;
  end_reason: EndReason | null;
  rematch: string | null;
  has_rematch: boolean;
  fixture: Fixture | null;
  interrupted: boolean;
  unrated: Unrated | null;
  quick: boolean;
  last_left: number | null;
  parent: Parent | null;
  sealed: boolean;
  score: Score[];
};

export type Listing = {
  code: string;
  phase: Phase;
  host: string | null;
  racers: number;
  settings: Settings;
  created_at: number;
  rated: boolean;
  quick: boolean;
};

export type GhostOffer = {
  ghost: Ghost;
  name: string;
  time_ms: number;
};

export type Offer = {
  bot: Strength;
  ghost: GhostOffer | null;
};

export type ChatLine = {
  n: number;
  player: string;
  name: string;
  text: string;
  at: number;
};

export type Rating = {
  rating: number;
  uncertainty: number;
  races: number;
  provisional: boolean;
  held_back: number;
};

export type Placing = {
  seat: number;
  place: number | null;
};

export type RatingChange = {
  seat: number;
  before: number;
  after: number;
  provisional: boolean;
};

export type Verdict = {
  seat: number;
  after: number;
  outlook: Outlook;
  to_go: number | null;
  lost_n: number | null;
  lost_by: string | null;
};

export type Split = {
  cards: number;
  time_ms: number | null;
};

export type SeatSplits = {
  seat: number;
  splits: Split[];
};

export type LeadChange = {
  time_ms: number;
  seat: number;
  cards_home: number;
};

export type LosingMove = {
  n: number;
  move: [source: number, target: number, cards: number];
  notation: string;
  words: string;
  time_ms: number;
  stayed_ms: number;
  left_n: number | null;
  winning_line: [source: number, target: number, cards: number][];
  winning_notation: string;
};

export type PlayerAnalysis = {
  seat: number;
  name: string;
  splits: Split[];
  losing_move: LosingMove | null;
  dead_ends: LosingMove[];
  verdicts: Verdict[];
};

export type RaceAnalysis = {
  race: string;
  boards: Boards;
  complete: boolean;
  lead_changes: LeadChange[];
  players: PlayerAnalysis[];
};

export type TournamentSettings = {
  name: string;
  format: Format;
  public: boolean;
  open: boolean;
  size: number | null;
  seeding: "list" | "random" | "rating";
  best_of: number;
  third_place: boolean;
  rounds: number | null;
  heat_size: number;
  advance: number;
  starts_at: number | null;
  check_in: number;
  no_show: number;
  supermove: Supermove;
  autoplay: boolean;
  undo: boolean;
  hints: boolean;
  time_limit: number;
  grace: number;
  countdown: number;
  spectator_delay: number | null;
  caster: boolean;
  description: string;
  qualify_from: string | null;
  qualify_top: number;
  groups: number | null;
  starts_after: number | null;
};

export type Standing = {
  entrant: number;
  name: string;
  player: string | null;
  bot: boolean;
  roster: boolean;
  checked_in: boolean;
  seed: number | null;
  rating: number | null;
  status: EntrantStatus;
  place: number | null;
  wins: number;
  draws: number;
  losses: number;
  points: number | null;
  buchholz: number | null;
  sonneborn_berger: number | null;
  game_difference: number | null;
  annulled: boolean;
  match: string | null;
  race: string | null;
  waiting_for: string[];
  awaits_round: boolean;
  notice: string | null;
  reason: string | null;
  tied: boolean;
  group: string | null;
  qualified: string | null;
};

export type Slot = {
  entrant: number | null;
  bye: boolean;
  source: string | null;
  source_place: number | null;
  score: number;
  place: number | null;
  best_time_ms: number | null;
};

export type Match = {
  id: string;
  number: number;
  title: string;
  stage: Stage;
  round: number;
  status: "done" | "playing" | "waiting";
  slots: Slot[];
  players: string[];
  advance: number;
  winner: string | null;
  draw: boolean;
  how: How | null;
  interrupted: boolean;
  races: string[];
  race: string | null;
  begun: boolean;
  no_show_at: number | null;
  started_at: number | null;
  ended_at: number | null;
};

export type AuditEntry = {
  at: number;
  by: string;
  act: string;
  text: string;
};

export type TournamentInfo = {
  tournament: string;
  name: string;
  phase: TournamentPhase;
  paused: boolean;
  settings: TournamentSettings;
  organisers: Player[];
  created_at: number;
  starts_at: number | null;
  ended_at: number | null;
  accepts_entries: boolean;
  rounds: number | null;
  seed_hash: string;
  seed: string | null;
  earlier_seeds: string[];
  champion: string | null;
  notices: string[];
  barred: string[];
  invited: Player[];
  next_stage: string | null;
  group_stage: string | null;
  awaits_qualifiers: boolean;
  standings: Standing[];
  matches: Match[];
  audit: AuditEntry[];
};

export type TournamentListing = {
  tournament: string;
  name: string;
  format: Format;
  phase: TournamentPhase;
  entrants: number;
  open: boolean;
  created_at: number;
  starts_at: number | null;
  paused: boolean;
  organiser: Player | null;
  groups: number | null;
  after_groups: boolean;
};

export type DroppedEntrant = {
  entrant: number;
  name: string;
  why: "absent" | "disqualified" | "removed" | "withdrawn";
};

export type Claim = {
  entrant: number;
  name: string;
  key: string;
  qr: string[] | null;
};

export type TrialSettings = {
  name: string;
  public: boolean;
  open: boolean;
  blind: boolean;
  deals: number;
  tries: number;
  opens_at: number | null;
  window: number;
  time_limit: number;
  countdown: number;
  supermove: Supermove;
  autoplay: boolean;
  undo: boolean;
  description: string;
  qualify_from: string | null;
  qualify_top: number;
};

export type DealResult = {
  index: number;
  time_ms: number | null;
  tries: number;
  race: string;
  cards_home: number;
  interrupted: boolean;
  granted: number;
  struck: number;
};

export type TrialStanding = {
  player: string;
  name: string;
  bot: boolean;
  place: number | null;
  solved: number;
  time_ms: number;
  races: string[];
  results: DealResult[];
};

export type Streak = {
  current: number;
  best: number;
};

export type OwnDeal = {
  index: number;
  running: string | null;
  tries_left: number;
  granted: boolean;
};

export type OwnTrial = {
  organiser: boolean;
  barred: string | null;
  needs_invitation: boolean;
  next: number | null;
  deals: OwnDeal[];
  standing: TrialStanding | null;
  share: string | null;
  streak: Streak | null;
  invited: string[];
};

export type TrialListing = {
  trial: string;
  phase: TrialPhase;
  settings: TrialSettings;
  opens_at: number;
  closes_at: number;
  date: string | null;
  creator: Player | null;
  players: number;
};

export type TrialInfo = {
  trial: string;
  phase: TrialPhase;
  settings: TrialSettings;
  opens_at: number;
  closes_at: number;
  date: string | null;
  creator: Player | null;
  players: number;
  now: number;
  organisers: Player[];
  previous: string | null;
  seed_hash: string;
  seed: string | null;
  deals: number[] | null;
  playing: number;
  total: number;
  standings: TrialStanding[];
  disqualified: string[];
  audit: AuditEntry[];
  own: OwnTrial | null;
};

export type TrialPage = {
  total: number;
  trials: TrialListing[];
};

export type Daily = {
  trial: string;
  date: string;
  today: TrialInfo;
  yesterday: TrialInfo | null;
};

export type PaceRun = {
  role: PaceRole;
  name: string;
  bot: boolean;
  home_ms: number[];
  ended_ms: number;
};

export type EventSummary = {
  kind: EventKind;
  code: string;
  name: string;
  description: string;
  phase: EventPhase;
  public: boolean;
  starts_at: number | null;
  ends_at: number | null;
  schedule: string | null;
  date: string | null;
  revision: number;
};

export type EventPage = {
  total: number;
  events: EventSummary[];
};

export type EventLinks = {
  event: EventSummary;
  source: EventSummary | null;
  links: EventSummary[];
};

export type PastEvent = {
  kind: EventKind;
  code: string;
  name: string;
  ended_at: number;
  place: number;
};

export type PlayerEvents = {
  total: number;
  events: PastEvent[];
  total_titles: number;
  titles: PastEvent[];
};

export type Repeat = {
  first: string;
  zone: string;
  every: Every;
  lead: number;
};

export type ScheduleDate = {
  date: string;
  state: DateState;
  starts_at: number;
  event: EventSummary | null;
};

export type ScheduleInfo = {
  kind: EventKind;
  code: string;
  name: string;
  description: string;
  phase: EventPhase;
  public: boolean;
  starts_at: number | null;
  ends_at: number | null;
  schedule: string | null;
  date: string | null;
  revision: number;
  of: EventKind;
  organisers: Player[];
  repeat: Repeat;
  text: string;
  stopped: string | null;
  dates: ScheduleDate[];
  seasons: EventSummary[];
};

export type SeasonSettings = {
  name: string;
  description: string;
  public: boolean;
  points: number[];
  other_points: number;
  best: number | null;
};

export type SeasonResult = {
  event: number;
  place: number;
  points: number;
  counts: boolean;
};

export type SeasonRow = {
  place: number;
  player: Player;
  points: number;
  results: SeasonResult[];
};

export type SeasonInfo = {
  kind: EventKind;
  code: string;
  name: string;
  description: string;
  phase: EventPhase;
  public: boolean;
  starts_at: number | null;
  ends_at: number | null;
  schedule: string | null;
  date: string | null;
  revision: number;
  settings: SeasonSettings;
  organisers: Player[];
  events: EventSummary[];
  links: EventSummary[];
  total: number;
  table: SeasonRow[];
};

export type FinalPlace = {
  place: number;
  player: Player;
};

export type AnnouncementData = {
  kind: EventKind;
  code: string;
  name: string;
  description: string;
  phase: EventPhase;
  public: boolean;
  starts_at: number | null;
  ends_at: number | null;
  schedule: string | null;
  date: string | null;
  revision: number;
  url: string;
  tournament: string | null;
  trial: string | null;
  champion: string | null;
  standings: FinalPlace[];
  knockout: string | null;
  seasons: string[];
};

export type Announcement = {
  type: AnnouncementType;
  timestamp: string;
  data: AnnouncementData;
};

export type Webhook = {
  id: string;
  host: string;
  discord: boolean;
  secret: string | null;
  from_option: boolean;
  waiting: number;
  dropped: number;
  delivered_at: number | null;
  failures: [number, string][];
  retry_at: number | null;
};

export type WebhookPage = {
  webhooks: Webhook[];
};

export type Preferences = {
  invitations: InvitationsFrom;
  visible: boolean;
};

export type Online = {
  total: number;
  names: string[];
  waiting: number;
};

export type RaceInvitation = {
  code: string;
  name: string;
  state: InvitationState;
  rated: boolean;
  expires_at: number;
};

export type Activity = {
  kind: ActivityKind;
  code: string;
  name: string;
  text: string;
  urgent: boolean;
};

export type RecentRival = {
  name: string;
  online: boolean;
};

export type Me = {
  player: Player;
  preferences: Preferences;
  activities: Activity[];
  rivals: RecentRival[];
  role: Role;
  reports: number;
  notices: Notice[];
  blocked: string[];
  at_risk: boolean;
};

export type CommunitySettings = {
  name: string;
  rules: string;
  sign_up: SignUp;
  listed_by: ListedBy;
};

export type RoleHolder = {
  player: Player;
  role: Role;
};

export type Community = {
  name: string;
  rules: string;
  sign_up: SignUp;
  listed_by: ListedBy;
  roles: RoleHolder[];
};

export type Notice = {
  id: string;
  at: number;
  text: string;
  path: string | null;
};

export type Device = {
  id: string;
  label: string;
  added_at: number | null;
  used_at: number | null;
  current: boolean;
};

export type Sanction = {
  reason: string;
  until: number | null;
  act: string | null;
};

export type Account = {
  player: Player;
  has_password: boolean;
  devices: Device[];
  blocked: Player[];
  muted: Sanction | null;
};

export type LineRef = {
  kind: PlaceKind;
  code: string;
  n: number;
  at: number;
};

export type Complaint = {
  by: Player;
  at: number;
  reason: string;
};

export type OpenReport = {
  id: string;
  about: Subject;
  player: Player | null;
  code: string | null;
  title: string;
  line: LineRef | null;
  context: ChatLine[];
  complaints: Complaint[];
  erased: boolean;
  can_void: boolean;
};

export type ReportPage = {
  total: number;
  reports: OpenReport[];
};

export type LoggedAct = {
  id: string;
  at: number;
  by: string;
  act: string;
  text: string;
  reason: string;
  player: Player | null;
  path: string | null;
  undone: boolean;
  can_undo: boolean;
};

export type ActPage = {
  total: number;
  acts: LoggedAct[];
};

export type RunEvidence = {
  race: string;
  player: Player;
  place: number | null;
  time_ms: number | null;
  moves: number;
  pace_ms: number | null;
  variation: number | null;
  agreement: number | null;
  notes: string[];
};

export type RaceEvidence = {
  race: string;
  runs: RunEvidence[];
  acts: LoggedAct[];
  can_act: boolean;
};

export type RivalEvidence = {
  player: Player;
  wins: number;
  losses: number;
  races: number;
  created_at: number | null;
};

export type PlayerEvidence = {
  player: Player;
  role: Role;
  created_at: number | null;
  rating: Rating | null;
  muted: Sanction | null;
  banned: Sanction | null;
  can_act: boolean;
  notes: string[];
  rivals: RivalEvidence[];
  runs: RunEvidence[];
  acts: LoggedAct[];
  erased: boolean;
};

export type RaceReport = {
  race: string;
  phase: Phase;
  deal: number | null;
  settings: Settings;
  host: Player | null;
  created_at: number;
  starts_at: number | null;
  ends_at: number | null;
  end_reason: EndReason | null;
  rematch: string | null;
  has_rematch: boolean;
  fixture: Fixture | null;
  interrupted: boolean;
  unrated: Unrated | null;
  quick: boolean;
  last_left: number | null;
  parent: Parent | null;
  sealed: boolean;
  score: Score[];
  standings: Racer[];
  ratings: RatingChange[];
  ruling: Ruling | null;
  after_voids: Placing[];
};

export type TimedAction = {
  time_ms: number;
  action: [source: number, target: number, cards: number] | "complete" | "restart" | "undo";
  steps: [number, number, number][];
  cards_home: number;
};

export type Run = {
  seat: number;
  actions: TimedAction[];
  out_ms: number | null;
};

export type Replay = {
  report: RaceReport;
  boards: Boards;
  runs: Run[];
};

export type PastRace = {
  race: string;
  deal: number;
  ended_at: number;
  racers: number;
  result: Racer;
  rating: RatingChange | null;
};

export type RatingPoint = {
  race: string;
  ended_at: number;
  rating: number;
  uncertainty: number;
};

export type BestTime = {
  name: string;
  deal: number;
  time_ms: number;
  moves: number;
  race: string;
  seat: number;
  ended_at: number;
  first_sight: boolean;
  first_sight_ms: number | null;
};

export type Rivalry = {
  name: string;
  wins: number;
  losses: number;
  draws: number;
};

export type BestTimes = {
  total: number;
  best: BestTime[];
};

export type Rivalries = {
  total: number;
  rivals: Rivalry[];
};

export type Stats = {
  games: number;
  wins: number;
  streak: number;
  best_streak: number;
  best_ms: number | null;
  median_ms: number | null;
  trend_ms: number | null;
  recent_ms: number[];
};

export type PlayerPage = {
  id: string;
  name: string;
  bot: boolean;
  rating: Rating | null;
  chart: RatingPoint[];
  best_times: BestTimes;
  rivalries: Rivalries;
  total: number;
  races: PastRace[];
  stats: Stats;
};

export type DealPage = {
  deal: number;
  winnable: boolean | null;
  total: number;
  best: BestTime[];
};

export type RankedPlayer = {
  rating: number;
  uncertainty: number;
  races: number;
  provisional: boolean;
  held_back: number;
  rank: number;
  name: string;
};

export type Leaderboard = {
  total: number;
  players: RankedPlayer[];
};

export type TournamentPage = {
  total: number;
  tournaments: TournamentListing[];
};

export type LiveGame = {
  race: string;
  match: string;
  title: string;
  phase: Phase;
  gap: number;
  standings: Racer[];
};

export type LiveGames = {
  games: LiveGame[];
};

export type RoomList = {
  rooms: Listing[];
};

export type ServerInfo = {
  version: string;
  protocol: string;
  url: string;
  limits: Record<string, number>;
  name: string;
};

export type FinishedRace = {
  race: string;
  deal: number;
  ended_at: number;
  unrated: Unrated | null;
  tournament: string | null;
  trial: string | null;
  ruling: Ruling | null;
  standings: Racer[];
};

export type ResultPage = {
  results: FinishedRace[];
  cursor: string;
  more: boolean;
};

export type SeatBoard = {
  seat: number;
  piles: Uint8Array[];
};

export type RosterColumn = {
  title: string;
  examples: string[];
};

export type Since = {
  seq: number;
  stamp: number;
  boards: Boards;
  stream?: number | null;
};

export type Ok = {
  t: "ok";
  id: number;
};

export type Error = {
  t: "error";
  id: number;
  code: string;
  message: string;
};

export type Welcome = {
  t: "welcome";
  id: number;
  now: number;
  player: Player | null;
  token: string | null;
};

export type Pong = {
  t: "pong";
  id: number;
  now: number;
  stalled: boolean;
};

export type Created = {
  t: "created";
  id: number;
  code: string;
  caster_key: string | null;
  warning: string | null;
  ignored: string[];
};

export type Hint = {
  t: "hint";
  id: number;
  after: number;
  outcome: string;
  move: [source: number, target: number, cards: number] | null;
};

export type Pace = {
  t: "pace";
  id: number;
  runs: PaceRun[];
};

export type SignedIn = {
  t: "signed_in";
  id: number;
  player: Player;
  token: string;
};

export type Pairing = {
  t: "pairing";
  id: number;
  code: string;
  expires_at: number;
  qr: string[] | null;
};

export type Moderated = {
  t: "moderated";
  id: number;
  act: string;
  code: string | null;
};

export type Notices = {
  t: "notices";
  notices: Notice[];
};

export type Rooms = {
  t: "rooms";
  rooms: Listing[];
};

export type RoomsChanged = {
  t: "rooms_changed";
  rooms: Listing[];
  gone: string[];
};

export type Queue = {
  t: "queue";
  since: number;
  waiting: number;
  offer: Offer | null;
};

export type Matched = {
  t: "matched";
  code: string;
};

export type Invitations = {
  t: "invitations";
  received: RaceInvitation[];
  sent: RaceInvitation[];
};

export type Snapshot = {
  t: "snapshot";
  seq: number;
  stamp: number;
  room: RoomInfo;
  racers: Racer[];
  boards: Boards;
  cards: SeatBoard[];
  stream: number | null;
  opening: Uint8Array[] | null;
};

export type Moved = {
  t: "m";
  q: number;
  c: number;
  s: number;
  n: number;
  h: number;
  m?: Uint8Array;
  r?: boolean;
  a?: number | null;
};

export type RacerChanged = {
  t: "racer";
  q: number;
  c: number;
  racer: Racer;
  ends_at: number | null;
  unrated: Unrated | null;
  last_left: number | null;
};

export type RacerGone = {
  t: "gone";
  q: number;
  c: number;
  seat: number;
  removed: boolean;
  unrated: Unrated | null;
};

export type RoomChanged = {
  t: "room";
  q: number;
  c: number;
  room: RoomInfo;
};

export type Delayed = {
  t: "delayed";
  s: number;
  m?: Uint8Array;
  r?: boolean;
};

export type Seat = {
  t: "seat";
  seat: number;
  claim: number;
  epoch: number;
  actions: ([source: number, target: number, cards: number] | "complete" | "restart" | "undo")[];
};

export type Ack = {
  t: "ack";
  n: number;
};

export type Refused = {
  t: "refused";
  n: number;
  epoch: number;
  code: string;
  message: string;
};

export type Presence = {
  t: "presence";
  online: string[];
  spectators: number;
};

export type Chat = {
  t: "chat";
  lines: ChatLine[];
  hidden: [number, number][];
};

export type Ratings = {
  t: "ratings";
  changes: RatingChange[];
  ruling: Ruling | null;
  after_voids: Placing[];
};

export type Analysis = {
  t: "analysis";
  verdicts: Verdict[];
  splits: SeatSplits[];
  lead_changes: LeadChange[];
  whole: boolean;
};

export type TournamentUpdate = {
  t: "tournament";
  tournament: TournamentInfo;
  whole: boolean;
  order: number[];
  gone: string[];
};

export type Part = {
  t: "part";
  data: Uint8Array;
  last: boolean;
};

export type TournamentPatch = {
  t: "tournament_patch";
  fields?: Record<string, any>;
  standings?: Record<string, any>[];
  matches?: Record<string, any>[];
  audit?: AuditEntry[];
  order?: number[] | null;
  gone?: string[];
};

export type Roster = {
  t: "roster";
  id: number;
  names: string[];
  columns: RosterColumn[];
  name_column: string | null;
  seed_column: string | null;
  notes: string[];
};

export type Claims = {
  t: "claims";
  id: number;
  claims: Claim[];
};

export type Dropped = {
  t: "dropped";
  id: number;
  entrants: DroppedEntrant[];
};

export type Voids = {
  t: "voids";
  id: number;
  matches: string[];
  reopens: boolean;
  effects: string[];
};

export type Hello = {
  t: "hello";
  name?: string | null;
  token?: string | null;
  bot?: boolean;
  device?: string;
  invitation?: string | null;
  id?: number;
};

export type Ping = {
  t: "ping";
  id?: number;
};

export type Create = {
  t: "create";
  settings?: Partial<Settings>;
  id?: number;
};

export type ListRooms = {
  t: "list";
  changes?: boolean;
  id?: number;
};

export type Quick = {
  t: "quick";
  id?: number;
};

export type RaceGhost = {
  t: "race_ghost";
  race: string;
  seat: number;
  id?: number;
};

export type Join = {
  t: "join";
  client?: string;
  claim?: number | null;
  since?: Since | null;
  id?: number;
};

export type Watch = {
  t: "watch";
  caster_key?: string | null;
  since?: Since | null;
  id?: number;
};

export type Analyse = {
  t: "analyse";
  seats?: number[] | null;
  id?: number;
};

export type Ready = {
  t: "ready";
  ready?: boolean;
  id?: number;
};

export type Act = {
  t: "act";
  epoch: number;
  n: number;
  action: [source: number, target: number, cards: number] | "complete" | "restart" | "undo";
};

export type AskHint = {
  t: "hint";
  id?: number;
};

export type Forfeit = {
  t: "forfeit";
  id?: number;
};

export type Leave = {
  t: "leave";
  id?: number;
};

export type Say = {
  t: "say";
  text: string;
  id?: number;
};

export type Rematch = {
  t: "rematch";
  id?: number;
};

export type Start = {
  t: "start";
  id?: number;
};

export type AddBot = {
  t: "add_bot";
  strength?: Strength;
  id?: number;
};

export type Remove = {
  t: "remove";
  seat: number;
  id?: number;
};

export type Disqualify = {
  t: "disqualify";
  seat: number;
  id?: number;
};

export type Cancel = {
  t: "cancel";
  id?: number;
};

export type CreateTournament = {
  t: "create_tournament";
  settings?: Partial<TournamentSettings>;
  roster?: string[];
  invited?: string[];
  id?: number;
};

export type ReadRoster = {
  t: "read_roster";
  data: Uint8Array;
  name_column?: string | null;
  seed_column?: string | null;
  encoding?: string | null;
  ask?: boolean;
  id?: number;
};

export type Follow = {
  t: "follow";
  compact?: boolean;
  id?: number;
};

export type Enter = {
  t: "enter";
  key?: string | null;
  id?: number;
};

export type Release = {
  t: "release";
  id?: number;
};

export type CheckKey = {
  t: "check_key";
  key: string;
  id?: number;
};

export type CheckIn = {
  t: "check_in";
  entrant?: number | null;
  id?: number;
};

export type Withdraw = {
  t: "withdraw";
  id?: number;
};

export type Edit = {
  t: "edit";
  changes: Record<string, string | number | boolean | null>;
  id?: number;
};

export type AddEntrants = {
  t: "add_entrants";
  names: string[];
  id?: number;
};

export type GetClaims = {
  t: "claims";
  qr_site?: string | null;
  id?: number;
};

export type Reissue = {
  t: "reissue";
  entrant: number;
  id?: number;
};

export type OpenCheckIn = {
  t: "open_check_in";
  id?: number;
};

export type Reseed = {
  t: "reseed";
  order: number[];
  id?: number;
};

export type Pause = {
  t: "pause";
  paused?: boolean;
  id?: number;
};

export type Extend = {
  t: "extend";
  seconds: number;
  match?: string | null;
  id?: number;
};

export type Drop = {
  t: "drop";
  entrant: number;
  id?: number;
};

export type GetDropped = {
  t: "dropped";
  id?: number;
};

export type Reinstate = {
  t: "reinstate";
  entrant: number;
  confirm?: string[] | null;
  id?: number;
};

export type Amend = {
  t: "amend";
  match: string;
  order?: number[] | null;
  draw?: boolean;
  confirm?: string[] | null;
  id?: number;
};

export type Appoint = {
  t: "appoint";
  name?: string;
  organiser?: boolean;
  entrant?: number | null;
  outsider?: boolean;
  id?: number;
};

export type CreateTrial = {
  t: "create_trial";
  settings?: Partial<TrialSettings>;
  invited?: string[];
  id?: number;
};

export type Attempt = {
  t: "attempt";
  index?: number | null;
  id?: number;
};

export type AskPace = {
  t: "pace";
  id?: number;
};

export type Invite = {
  t: "invite";
  names: string[];
  invited?: boolean;
  id?: number;
};

export type DisqualifyPlayer = {
  t: "disqualify_player";
  name: string;
  disqualified?: boolean;
  reason?: string;
  id?: number;
};

export type GrantTry = {
  t: "grant_try";
  name?: string | null;
  index?: number | null;
  id?: number;
};

export type Describe = {
  t: "describe";
  text: string;
  id?: number;
};

export type JoinChat = {
  t: "chat";
  id?: number;
};

export type RunAgain = {
  t: "run_again";
  event: string;
  starts_at?: number | null;
  id?: number;
};

export type CreateSchedule = {
  t: "create_schedule";
  event: string;
  repeat: Repeat;
  id?: number;
};

export type EditSchedule = {
  t: "edit_schedule";
  code: string;
  repeat?: Repeat | null;
  event?: string | null;
  running?: boolean | null;
  id?: number;
};

export type ChangeDate = {
  t: "change_date";
  code: string;
  date: string;
  skip?: boolean;
  starts_at?: number | null;
  id?: number;
};

export type CreateSeason = {
  t: "create_season";
  settings?: Partial<SeasonSettings>;
  events?: string[];
  id?: number;
};

export type EditSeason = {
  t: "edit_season";
  code: string;
  settings?: Partial<SeasonSettings> | null;
  add?: string[];
  remove?: string[];
  organisers?: string[] | null;
  finished?: boolean | null;
  id?: number;
};

export type AddWebhook = {
  t: "add_webhook";
  url: string;
  id?: number;
};

export type RemoveWebhook = {
  t: "remove_webhook";
  webhook: string;
  id?: number;
};

export type TryWebhook = {
  t: "try_webhook";
  webhook: string;
  id?: number;
};

export type GoOnline = {
  t: "online";
  id?: number;
};

export type Prefer = {
  t: "prefer";
  invitations?: InvitationsFrom | null;
  visible?: boolean | null;
  id?: number;
};

export type InviteRacer = {
  t: "invite_racer";
  name: string;
  id?: number;
};

export type AnswerInvitation = {
  t: "answer_invitation";
  code: string;
  accept?: boolean;
  id?: number;
};

export type SetPassword = {
  t: "set_password";
  password: string | null;
  current?: string;
  id?: number;
};

export type SignIn = {
  t: "sign_in";
  name: string;
  password: string;
  device?: string;
  id?: number;
};

export type AskPairing = {
  t: "pairing";
  qr_site?: string | null;
  id?: number;
};

export type Pair = {
  t: "pair";
  code: string;
  device?: string;
  id?: number;
};

export type SignOut = {
  t: "sign_out";
  device?: string | null;
  id?: number;
};

export type ChangeName = {
  t: "change_name";
  name: string;
  password?: string;
  id?: number;
};

export type DeletePlayer = {
  t: "delete_player";
  name: string;
  password?: string;
  id?: number;
};

export type Block = {
  t: "block";
  player: string;
  blocked?: boolean;
  id?: number;
};

export type Dismiss = {
  t: "dismiss";
  notice: string;
  id?: number;
};

export type Report = {
  t: "report";
  about: Subject;
  reason: string;
  player?: string | null;
  code?: string | null;
  line?: LineRef | null;
  id?: number;
};

export type HideLine = {
  t: "hide_line";
  line: LineRef;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Mute = {
  t: "mute";
  player: string;
  seconds?: number | null;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Ban = {
  t: "ban";
  player: string;
  seconds?: number | null;
  id?: number;
  reason: string;
  report?: string | null;
};

export type RenamePlayer = {
  t: "rename_player";
  player: string;
  name: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Recover = {
  t: "recover";
  player: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Unlist = {
  t: "unlist";
  kind: PlaceKind;
  code: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type CallOff = {
  t: "call_off";
  kind: PlaceKind;
  code: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type VoidRace = {
  t: "void_race";
  code: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type VoidPlayer = {
  t: "void_player";
  player: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type CloseReport = {
  t: "close_report";
  id?: number;
  reason: string;
  report?: string | null;
};

export type InviteNewcomers = {
  t: "invite_newcomers";
  uses?: number;
  seconds?: number;
  id?: number;
  reason: string;
  report?: string | null;
};

export type SetSignUp = {
  t: "set_sign_up";
  sign_up: SignUp;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Undo = {
  t: "undo";
  act: string;
  id?: number;
  reason: string;
  report?: string | null;
};

export type SetRole = {
  t: "set_role";
  player: string;
  role: "moderator" | "player" | "trusted";
  id?: number;
  reason: string;
  report?: string | null;
};

export type SetCommunity = {
  t: "set_community";
  name?: string | null;
  rules?: string | null;
  sign_up?: SignUp | null;
  listed_by?: ListedBy | null;
  id?: number;
  reason: string;
  report?: string | null;
};

export type Message = Ok | Error | Welcome | Pong | Created | Hint | Pace | SignedIn | Pairing | Moderated | Notices | Rooms | RoomsChanged | Queue | Matched | Invitations | Snapshot | Moved | RacerChanged | RacerGone | RoomChanged | Delayed | Seat | Ack | Refused | Presence | Chat | Ratings | Analysis | TournamentUpdate | Part | TournamentPatch | Roster | Claims | Dropped | Voids;

export type Answer = Ok | Error | Welcome | Pong | Created | Hint | Pace | SignedIn | Pairing | Moderated | Roster | Claims | Dropped | Voids;

export type Diff = Moved | RacerChanged | RacerGone | RoomChanged;

export type Request = Hello | Ping | Create | ListRooms | Quick | RaceGhost | Join | Watch | Analyse | Ready | AskHint | Forfeit | Leave | Say | Rematch | Start | AddBot | Remove | Disqualify | Cancel | CreateTournament | ReadRoster | Follow | Enter | Release | CheckKey | CheckIn | Withdraw | Edit | AddEntrants | GetClaims | Reissue | OpenCheckIn | Reseed | Pause | Extend | Drop | GetDropped | Reinstate | Amend | Appoint | CreateTrial | Attempt | AskPace | Invite | DisqualifyPlayer | GrantTry | Describe | JoinChat | RunAgain | CreateSchedule | EditSchedule | ChangeDate | CreateSeason | EditSeason | AddWebhook | RemoveWebhook | TryWebhook | GoOnline | Prefer | InviteRacer | AnswerInvitation | SetPassword | SignIn | AskPairing | Pair | SignOut | ChangeName | DeletePlayer | Block | Dismiss | Report | HideLine | Mute | Ban | RenamePlayer | Recover | Unlist | CallOff | VoidRace | VoidPlayer | CloseReport | InviteNewcomers | SetSignUp | Undo | SetRole | SetCommunity;
