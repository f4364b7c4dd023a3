#include "addons/wake/wake_controller.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "addons/wake/tag_report.h"
#include "base/files.h"

namespace eyelid::addons {
namespace {

// Empty answers must span a visit's gap, and then come back.
constexpr WakeDeciderOptions kLive{.min_awake = vision::kVisitGap + 1s};
// A first start may wait on much that a wake does not, such as other cameras' first questions.
constexpr Time kLongestFirstLatency = 5s;
constexpr Time kLongestLatency = std::chrono::minutes(2);
// A subject takes about this long to come into view, so a receiver may always be this slow.
constexpr Time kApproach = 10s;
constexpr Time kAssumedVisit = 30s;
constexpr size_t kWakesToJudge = 3;
constexpr Time kLongestOutage = std::chrono::hours(1);
constexpr Time kClockJump = 30s;
// Small boards store on flash cards, which wear.
constexpr Time kSavingAfterVisits = std::chrono::minutes(1);
constexpr Time kSavingOtherwise = std::chrono::minutes(30);
// Until then, that it has heard from neither broker nor receivers is no news.
constexpr Time kSettlingIn = 2s;
// A flood must not hold up the camera's link.
constexpr int kMaxPostsAtOnce = 1000;

void Drain(transport::Bus* bus, const std::function<void(const transport::Message&)>& read) {
  for (int count = 0; bus != nullptr && count < kMaxPostsAtOnce; ++count) {
    const std::optional<transport::Message> post = bus->Receive();
    if (!post) return;
    read(*post);
  }
}

}  // namespace

std::vector<std::string> WakeController::SubscriptionsOf(const WakeOptions& options) {
  std::vector<std::string> filters = options.triggers;
  if (!options.tags.empty() && !options.standard_input)
    std::ranges::copy(ReceiverFilters(), std::back_inserter(filters));
  return filters;
}

WakeController::WakeController(std::string camera, WakeOptions options,
                               const std::filesystem::path& data_dir, Inputs ears,
                               const Clock& clock, const Log& log)
    : camera_(std::move(camera)),
      options_(std::move(options)),
      path_(WakeStatePath(data_dir, camera_)),
      ears_(ears),
      clock_(clock),
      log_(log),
      receivers_(options_, {}, clock.Now()),
      triggers_(options_.triggers),
      decider_(MakeWaker({})),
      slot_(kLive.slot),
      stepped_(clock.Now()),
      woke_at_(stepped_),
      saved_(stepped_) {
  WakeState memory = Load();
  if (memory.latency) latencies_.Add(*memory.latency);
  const bool same_receivers = std::ranges::all_of(memory.receivers, [&](const std::string& name) {
    return receivers_.Allows(name) && name.starts_with(kLineReceiver) == options_.standard_input;
  });
  if (!same_receivers) {
    log_(fmt::format("{}: it has been given other receivers, so it learns its tags again.",
                     camera_));
    memory = {};
  }
  receivers_ = Receivers(options_, memory.receivers, stepped_);
  stored_intervals_ = memory.intervals;
  decider_ = MakeWaker(std::move(memory));
  saved_learned_ = TagsLearned();
}

WakeState WakeController::Load() try {
  if (options_.tags.empty() || !exists(path_)) return {};
  return DecodeWakeState(ReadFile(path_));
} catch (const NewerWakeFormatError& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", path_.string(), error.what()));
} catch (const std::runtime_error& error) {
  log_(fmt::format("{}: it learns its tags again, since {} cannot be used: {}.", camera_,
                   path_.string(), error.what()));
  return {};
}

WakeDecider WakeController::MakeWaker(WakeState memory) const {
  std::vector<TagState> lessons;
  lessons.reserve(options_.tags.size());
  for (const std::string& tag : options_.tags)
    lessons.push_back(std::move(memory.tags[TagKey(tag)]));
  WakeDecider decider(kLive, std::move(lessons));
  decider.SetLatency(latencies_.value().value_or(Time{}));
  return decider;
}

void WakeController::Save() try {
  saved_ = clock_.Now();
  seen_since_saved_ = false;
  saved_learned_ = TagsLearned();
  if (receivers_.size() == 0) return;
  WakeState memory{.camera = camera_, .latency = latencies_.value()};
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, saved_);
    memory.receivers.push_back(receiver.name);
    if (receiver.interval > Time{}) memory.intervals[receiver.name] = receiver.interval;
  }
  for (size_t i = 0; i < options_.tags.size(); ++i)
    memory.tags[TagKey(options_.tags[i])] = decider_.learners()[i].state();
  MakePrivateFolder(path_.parent_path());
  WriteFile(path_, EncodeWakeState(memory));
} catch (const std::exception& error) {
  log_(fmt::format("{}: what it has learned of its tags cannot be saved: {}.", camera_,
                   error.what()));
}

void WakeController::Take(const ReceiverMessage& dispatch, bool retained) {
  if (const std::optional<Reading> reading = receivers_.Parse(dispatch, retained, clock_.Now()))
    decider_.OnReading(*reading);
}

void WakeController::Poll(const std::function<void(const transport::Message&)>& also) {
  Drain(ears_.lines, [&](const transport::Message& post) { Take(ParseLine(post.payload), false); });
  Drain(ears_.broker, [&](const transport::Message& post) {
    if (also) also(post);
    triggers_.Read(post, clock_.Now());
    if (options_.standard_input) return;
    if (const std::optional<ReceiverMessage> dispatch = ParseMessage(post.topic, post.payload))
      Take(*dispatch, post.delivery == transport::Message::Delivery::kRetained);
  });
}

size_t WakeController::TagsLearned() const {
  return std::ranges::count_if(decider_.learners(),
                               [](const TagLearner& pupil) { return pupil.state().trusted; });
}

Time WakeController::LongestWait() const {
  return kApproach + decider_.usual_visit().value_or(kAssumedVisit);
}

WakeReport::Receiver WakeController::Describe(size_t receiver, Time now) const {
  std::optional<Time> interval;
  for (size_t tag = 0; tag < options_.tags.size(); ++tag) {
    const std::vector<RssiFilter>& signals = decider_.signals(tag);
    if (receiver >= signals.size()) continue;
    if (const std::optional<Time> own = signals[receiver].interval())
      interval = std::min(*own, interval.value_or(*own));
  }
  const std::string& name = receivers_.name(receiver);
  if (!interval && stored_intervals_.contains(name)) interval = stored_intervals_.at(name);
  if (interval) interval = std::max(*interval, receivers_.Pause(receiver));
  return {.name = name,
          .interval = interval.value_or(Time{}),
          .silent = receivers_.Silence(receiver, now).has_value(),
          .slow = interval > LongestWait()};
}

std::string WakeController::Outage(Time now) const {
  if (ears_.broker != nullptr && ears_.broker->session() == 0) return "The broker is away.";
  if (!options_.tags.empty() && receivers_.size() == 0) return "No receiver has heard a tag yet.";
  for (size_t i = 0; i < receivers_.size(); ++i) {
    if (receivers_.Silence(i, now))
      return fmt::format("The receiver {:?} is silent.", receivers_.name(i));
    if (receivers_.IsUnusable(i, now))
      return fmt::format("The receiver {:?} sends no reading that can be used.",
                         receivers_.name(i));
  }
  return "";
}

std::string WakeController::Doubts() const {
  if (const Time latency = latencies_.value().value_or(Time{});
      latencies_.size() >= kWakesToJudge && latency > LongestWait())
    return fmt::format("It takes {:.0f} s to wake, by when a visit is over.", Seconds(latency));
  if (options_.tags.empty()) return triggers_.has_fired() ? "" : "No trigger has fired yet.";
  bool any_slow = false;
  bool any_fast = false;
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, stepped_);
    any_slow = any_slow || receiver.slow;
    any_fast = any_fast || (!receiver.slow && receiver.interval > Time{});
  }
  if (any_slow && !any_fast) return "Its receivers are too slow to help.";
  if (TagsLearned() == 0) return "It is learning its tags, which takes four visits or more.";
  return any_fast ? "" : "It has yet to hear how often its receivers report.";
}

// A curve that counts on a dead receiver would read its silence as distance.
void WakeController::GiveUpOnDeadReceivers(Time now) {
  std::optional<size_t> dead;
  bool any_alive = false;
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const std::optional<Time> silence = receivers_.Silence(i, now);
    if (silence > kLongestOutage) dead = i;
    any_alive = any_alive || !silence;
  }
  if (!any_alive) all_silent_at_ = now;
  // After an outage of them all, they do not come back in the same instant.
  if (!dead || std::chrono::abs(now - all_silent_at_) < kLongestOutage) return;
  log_(fmt::format("{}: {:?} has been silent for an hour, so it learns its tags again without it.",
                   camera_, receivers_.name(*dead)));
  receivers_.Clear();
  called_slow_.clear();
  decider_ = MakeWaker({});
}

void WakeController::Account(const pipeline::PresenceState& presence, Time now) {
  if (const Time passed = now - std::exchange(stepped_, now);
      passed >= Time{} && passed < kClockJump) {
    (awake_ ? tally_.awake : tally_.asleep) += passed;
  } else {
    all_silent_at_ = now;  // They only seem so.
    woke_at_.reset();
  }
  if (presence.overdue) woke_at_.reset();
  if (woke_at_ && presence.in_view) {
    const Time latency = std::chrono::abs(now - *woke_at_);
    woke_at_.reset();
    if (tally_.wakes > 0 || latencies_.size() == 0)
      latencies_.Add(std::min(latency, tally_.wakes > 0 ? kLongestLatency : kLongestFirstLatency));
    decider_.SetLatency(latencies_.value().value_or(Time{}));
  }
  if (!presence.in_view.value_or(false)) return;
  seen_since_saved_ = true;
  if (std::exchange(exploring_, false)) ++tally_.exploratory_finds;
}

void WakeController::Narrate(Time now) {
  if (tally_.awake >= kSettlingIn && std::exchange(narrated_, concern_) != concern_) {
    log_(concern_.empty() ? fmt::format("{}: it now sleeps until it is woken.", camera_)
                          : fmt::format("{}: it stays awake. {}", camera_, concern_));
  }
  called_slow_.resize(receivers_.size());
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, now);
    if (!receiver.slow || called_slow_[i]) continue;
    called_slow_[i] = true;
    log_(fmt::format("{}: {:?} reports only every {:.0f} s, which is too slow to help.", camera_,
                     receiver.name, Seconds(receiver.interval)));
  }
}

bool WakeController::Decide(const pipeline::PresenceState& presence) {
  const Time now = clock_.Now();
  const bool triggered = triggers_.Firing(now);
  if (triggered && !awake_) slot_.Expire();
  if (!slot_.Due(now)) return false;
  Account(presence, now);
  GiveUpOnDeadReceivers(now);
  const std::string outage = Outage(now);
  concern_ = outage.empty() ? Doubts() : outage;
  Narrate(now);

  const bool was_awake = awake_;
  awake_ = decider_.Step({.end = now,
                          .seen = presence.in_view,
                          .force_awake = !concern_.empty() || triggered || presence.busy,
                          .radio_reliable = outage.empty()});
  if (decider_.RadioWantsWake() || triggered || !concern_.empty()) exploring_ = false;
  if (awake_ && !was_awake) {
    ++tally_.wakes;
    woke_at_ = now;
    exploring_ = decider_.exploring();
    if (exploring_) ++tally_.exploratory_wakes;
  }
  in_view_ = presence.in_view.value_or(false);
  if (TagsLearned() != saved_learned_ ||
      std::chrono::abs(now - saved_) >= (seen_since_saved_ ? kSavingAfterVisits : kSavingOtherwise))
    Save();
  return true;
}

std::string WakeController::Why() const {
  if (!concern_.empty()) return concern_;
  if (!awake_) return "Nothing calls for it.";
  if (in_view_) return "A subject is in view.";
  if (triggers_.Firing(stepped_)) return "A trigger has fired.";
  if (decider_.RadioWantsWake()) return "A tag may be in view.";
  return exploring_ ? "It looks now and then, in any case."
                    : "It is making sure that the view is empty.";
}

WakeReport WakeController::Report() const {
  WakeReport report = tally_;
  report.ready = concern_.empty();
  report.reason = Why();
  report.latency = latencies_.value().value_or(Time{});
  report.readings = receivers_.counts();
  for (size_t i = 0; i < receivers_.size(); ++i) report.receivers.push_back(Describe(i, stepped_));
  for (size_t tag = 0; tag < options_.tags.size(); ++tag) {
    report.tags.push_back(DescribeTag(options_.tags[tag], decider_.learners()[tag],
                                      decider_.LevelsOf(tag, stepped_), report.receivers));
  }
  return report;
}

}  // namespace eyelid::addons
