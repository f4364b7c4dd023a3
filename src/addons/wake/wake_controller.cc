#include "addons/wake/wake_controller.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "addons/wake/tag_report.h"
#include "base/files.h"

namespace eyelid::addons {
namespace {

// A wake must last long enough for empty responses to span the gap that ends a visit, and for the
// last of them to arrive.
constexpr WakeDeciderOptions kLiveDeciderOptions{.min_awake = vision::kVisitGap + 1s};
// A first start may be delayed by things that a wake is not, such as other cameras' first requests.
constexpr Time kMaxFirstLatency = 5s;
constexpr Time kMaxLatency = std::chrono::minutes(2);
// A subject takes about this long to come into view, so a receiver may always be this slow.
constexpr Time kApproachTime = 10s;
constexpr Time kAssumedVisit = 30s;
constexpr size_t kMinLatencySamples = 3;
constexpr Time kMaxOutage = std::chrono::hours(1);
constexpr Time kClockJump = 30s;
// Saves are infrequent, because small boards store on flash cards, which wear out.
constexpr Time kSaveIntervalAfterVisit = std::chrono::minutes(1);
constexpr Time kSaveIntervalWhenIdle = std::chrono::minutes(30);
// For this long after starting, silence from the broker and the receivers is not worth logging.
constexpr Time kStartUpGrace = 2s;
// A flood of messages must not hold up the camera's link to the hub.
constexpr int kMaxMessagesPerPoll = 1000;

void Drain(transport::Bus* bus, const std::function<void(const transport::Message&)>& read) {
  for (int count = 0; bus != nullptr && count < kMaxMessagesPerPoll; ++count) {
    const std::optional<transport::Message> message = bus->Receive();
    if (!message) return;
    read(*message);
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
                               const std::filesystem::path& data_dir, Inputs inputs,
                               const Clock& clock, const Log& log)
    : camera_(std::move(camera)),
      options_(std::move(options)),
      path_(WakeStatePath(data_dir, camera_)),
      inputs_(inputs),
      clock_(clock),
      log_(log),
      receivers_(options_, {}, clock.Now()),
      triggers_(options_.triggers),
      decider_(MakeDecider({})),
      slot_timer_(kLiveDeciderOptions.slot),
      last_step_(clock.Now()),
      woke_at_(last_step_),
      last_save_(last_step_) {
  WakeState state = Load();
  if (state.latency) latencies_.Add(*state.latency);
  const bool same_receivers = std::ranges::all_of(state.receivers, [&](const std::string& name) {
    return receivers_.Allows(name) && name.starts_with(kLineReceiver) == options_.standard_input;
  });
  if (!same_receivers) {
    log_(fmt::format("{}: it has been given other receivers, so it learns its tags again.",
                     camera_));
    state = {};
  }
  receivers_ = Receivers(options_, state.receivers, last_step_);
  stored_intervals_ = state.intervals;
  decider_ = MakeDecider(std::move(state));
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

WakeDecider WakeController::MakeDecider(WakeState state) const {
  std::vector<TagState> tag_states;
  tag_states.reserve(options_.tags.size());
  for (const std::string& tag : options_.tags)
    tag_states.push_back(std::move(state.tags[TagKey(tag)]));
  WakeDecider decider(kLiveDeciderOptions, std::move(tag_states));
  decider.SetLatency(latencies_.value().value_or(Time{}));
  return decider;
}

void WakeController::Save() try {
  last_save_ = clock_.Now();
  seen_since_saved_ = false;
  saved_learned_ = TagsLearned();
  if (receivers_.size() == 0) return;
  WakeState state{.camera = camera_, .latency = latencies_.value()};
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, last_save_);
    state.receivers.push_back(receiver.name);
    if (receiver.interval > Time{}) state.intervals[receiver.name] = receiver.interval;
  }
  for (size_t i = 0; i < options_.tags.size(); ++i)
    state.tags[TagKey(options_.tags[i])] = decider_.learners()[i].state();
  MakePrivateFolder(path_.parent_path());
  WriteFile(path_, EncodeWakeState(state));
} catch (const std::exception& error) {
  log_(fmt::format("{}: what it has learned of its tags cannot be saved: {}.", camera_,
                   error.what()));
}

void WakeController::OnReceiverMessage(const ReceiverMessage& message, bool retained) {
  if (const std::optional<Reading> reading = receivers_.Parse(message, retained, clock_.Now()))
    decider_.OnReading(*reading);
}

void WakeController::Poll(const std::function<void(const transport::Message&)>& on_message) {
  Drain(inputs_.lines, [&](const transport::Message& message) {
    OnReceiverMessage(ParseLine(message.payload), false);
  });
  Drain(inputs_.broker, [&](const transport::Message& message) {
    if (on_message) on_message(message);
    triggers_.Read(message, clock_.Now());
    if (options_.standard_input) return;
    if (const std::optional<ReceiverMessage> parsed = ParseMessage(message.topic, message.payload))
      OnReceiverMessage(*parsed, message.delivery == transport::Message::Delivery::kRetained);
  });
}

size_t WakeController::TagsLearned() const {
  return std::ranges::count_if(decider_.learners(),
                               [](const TagLearner& learner) { return learner.state().trusted; });
}

Time WakeController::MaxUsefulDelay() const {
  return kApproachTime + decider_.usual_visit().value_or(kAssumedVisit);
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
          .slow = interval > MaxUsefulDelay()};
}

std::string WakeController::OutageReason(Time now) const {
  if (inputs_.broker != nullptr && inputs_.broker->session() == 0) return "The broker is away.";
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

std::string WakeController::NotReadyReason() const {
  if (const Time latency = latencies_.value().value_or(Time{});
      latencies_.size() >= kMinLatencySamples && latency > MaxUsefulDelay())
    return fmt::format("It takes {:.0f} s to wake, by when a visit is over.", Seconds(latency));
  if (options_.tags.empty()) return triggers_.has_fired() ? "" : "No trigger has fired yet.";
  bool any_slow = false;
  bool any_fast = false;
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, last_step_);
    any_slow = any_slow || receiver.slow;
    any_fast = any_fast || (!receiver.slow && receiver.interval > Time{});
  }
  if (any_slow && !any_fast) return "Its receivers are too slow to help.";
  if (TagsLearned() == 0) return "It is learning its tags, which takes four visits or more.";
  return any_fast ? "" : "It has yet to hear how often its receivers report.";
}

// A presence model that relies on a dead receiver would read its silence as distance.
void WakeController::DropDeadReceivers(Time now) {
  std::optional<size_t> dead;
  bool any_alive = false;
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const std::optional<Time> silence = receivers_.Silence(i, now);
    if (silence > kMaxOutage) dead = i;
    any_alive = any_alive || !silence;
  }
  if (!any_alive) all_silent_at_ = now;
  // After an outage of every receiver, they do not all come back at the same instant.
  if (!dead || std::chrono::abs(now - all_silent_at_) < kMaxOutage) return;
  log_(fmt::format("{}: {:?} has been silent for an hour, so it learns its tags again without it.",
                   camera_, receivers_.name(*dead)));
  receivers_.Clear();
  logged_slow_.clear();
  decider_ = MakeDecider({});
}

void WakeController::UpdateStats(const pipeline::PresenceState& presence, Time now) {
  if (const Time passed = now - std::exchange(last_step_, now);
      passed >= Time{} && passed < kClockJump) {
    (awake_ ? stats_.awake : stats_.asleep) += passed;
  } else {
    all_silent_at_ = now;  // The clock has jumped, so the receivers only seem to be silent.
    woke_at_.reset();
  }
  if (presence.overdue) woke_at_.reset();
  if (woke_at_ && presence.in_view) {
    const Time latency = std::chrono::abs(now - *woke_at_);
    woke_at_.reset();
    if (stats_.wakes > 0 || latencies_.size() == 0)
      latencies_.Add(std::min(latency, stats_.wakes > 0 ? kMaxLatency : kMaxFirstLatency));
    decider_.SetLatency(latencies_.value().value_or(Time{}));
  }
  if (!presence.in_view.value_or(false)) return;
  seen_since_saved_ = true;
  if (std::exchange(exploring_, false)) ++stats_.exploratory_finds;
}

void WakeController::LogChanges(Time now) {
  if (stats_.awake >= kStartUpGrace &&
      std::exchange(logged_reason_, stay_awake_reason_) != stay_awake_reason_) {
    log_(stay_awake_reason_.empty()
             ? fmt::format("{}: it now sleeps until it is woken.", camera_)
             : fmt::format("{}: it stays awake. {}", camera_, stay_awake_reason_));
  }
  logged_slow_.resize(receivers_.size());
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, now);
    if (!receiver.slow || logged_slow_[i]) continue;
    logged_slow_[i] = true;
    log_(fmt::format("{}: {:?} reports only every {:.0f} s, which is too slow to help.", camera_,
                     receiver.name, Seconds(receiver.interval)));
  }
}

bool WakeController::Decide(const pipeline::PresenceState& presence) {
  const Time now = clock_.Now();
  const bool triggered = triggers_.Firing(now);
  if (triggered && !awake_) slot_timer_.Expire();
  if (!slot_timer_.Due(now)) return false;
  UpdateStats(presence, now);
  DropDeadReceivers(now);
  const std::string outage = OutageReason(now);
  stay_awake_reason_ = outage.empty() ? NotReadyReason() : outage;
  LogChanges(now);

  const bool was_awake = awake_;
  awake_ = decider_.Step({.end = now,
                          .seen = presence.in_view,
                          .force_awake = !stay_awake_reason_.empty() || triggered || presence.busy,
                          .radio_reliable = outage.empty()});
  if (decider_.RadioWantsWake() || triggered || !stay_awake_reason_.empty()) exploring_ = false;
  if (awake_ && !was_awake) {
    ++stats_.wakes;
    woke_at_ = now;
    exploring_ = decider_.exploring();
    if (exploring_) ++stats_.exploratory_wakes;
  }
  in_view_ = presence.in_view.value_or(false);
  if (TagsLearned() != saved_learned_ ||
      std::chrono::abs(now - last_save_) >=
          (seen_since_saved_ ? kSaveIntervalAfterVisit : kSaveIntervalWhenIdle))
    Save();
  return true;
}

std::string WakeController::StateReason() const {
  if (!stay_awake_reason_.empty()) return stay_awake_reason_;
  if (!awake_) return "Nothing calls for it.";
  if (in_view_) return "A subject is in view.";
  if (triggers_.Firing(last_step_)) return "A trigger has fired.";
  if (decider_.RadioWantsWake()) return "A tag may be in view.";
  return exploring_ ? "It looks now and then, in any case."
                    : "It is making sure that the view is empty.";
}

WakeReport WakeController::Report() const {
  WakeReport report = stats_;
  report.ready = stay_awake_reason_.empty();
  report.reason = StateReason();
  report.latency = latencies_.value().value_or(Time{});
  report.readings = receivers_.counts();
  for (size_t i = 0; i < receivers_.size(); ++i)
    report.receivers.push_back(Describe(i, last_step_));
  for (size_t tag = 0; tag < options_.tags.size(); ++tag) {
    report.tags.push_back(DescribeTag(options_.tags[tag], decider_.learners()[tag],
                                      decider_.LevelsOf(tag, last_step_), report.receivers));
  }
  return report;
}

}  // namespace eyelid::addons
