#include "wake/sentinel.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/files.h"
#include "wake/curve_report.h"

namespace eyelid {
namespace {

// Empty answers must span a visit's gap, and then come back.
constexpr WakerOptions kLive{.shortest_look = kVisitGap + 1s};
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
constexpr int kMostPostsAtOnce = 1000;

void Drain(Bus* bus, const std::function<void(const Post&)>& read) {
  for (int count = 0; bus != nullptr && count < kMostPostsAtOnce; ++count) {
    const std::optional<Post> post = bus->Receive();
    if (!post) return;
    read(*post);
  }
}

}  // namespace

std::vector<std::string> Sentinel::SubscriptionsOf(const WakeOptions& options) {
  std::vector<std::string> filters = options.triggers;
  if (!options.tags.empty() && !options.standard_input)
    std::ranges::copy(ReceiverFilters(), std::back_inserter(filters));
  return filters;
}

Sentinel::Sentinel(std::string camera, WakeOptions options, const std::filesystem::path& data_dir,
                   Ears ears, const Clock& clock, const Log& log)
    : camera_(std::move(camera)),
      options_(std::move(options)),
      path_(WakeMemoryPath(data_dir, camera_)),
      ears_(ears),
      clock_(clock),
      log_(log),
      receivers_(options_, {}, clock.Now()),
      triggers_(options_.triggers),
      waker_(MakeWaker({})),
      slot_(kLive.slot),
      stepped_(clock.Now()),
      woke_at_(stepped_),
      saved_(stepped_) {
  WakeMemory memory = Load();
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
  waker_ = MakeWaker(std::move(memory));
  saved_learned_ = TagsLearned();
}

WakeMemory Sentinel::Load() try {
  if (options_.tags.empty() || !exists(path_)) return {};
  return DecodeWakeMemory(ReadFile(path_));
} catch (const LaterWakeFormat& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", path_.string(), error.what()));
} catch (const std::runtime_error& error) {
  log_(fmt::format("{}: it learns its tags again, since {} cannot be used: {}.", camera_,
                   path_.string(), error.what()));
  return {};
}

Waker Sentinel::MakeWaker(WakeMemory memory) const {
  std::vector<TagLesson> lessons;
  lessons.reserve(options_.tags.size());
  for (const std::string& tag : options_.tags)
    lessons.push_back(std::move(memory.lessons[TagKey(tag)]));
  Waker waker(kLive, std::move(lessons));
  waker.SetLatency(latencies_.value().value_or(Time{}));
  return waker;
}

void Sentinel::Save() try {
  saved_ = clock_.Now();
  seen_since_saved_ = false;
  saved_learned_ = TagsLearned();
  if (receivers_.size() == 0) return;
  WakeMemory memory{.camera = camera_, .latency = latencies_.value()};
  for (size_t i = 0; i < receivers_.size(); ++i) {
    const WakeReport::Receiver receiver = Describe(i, saved_);
    memory.receivers.push_back(receiver.name);
    if (receiver.interval > Time{}) memory.intervals[receiver.name] = receiver.interval;
  }
  for (size_t i = 0; i < options_.tags.size(); ++i)
    memory.lessons[TagKey(options_.tags[i])] = waker_.pupils()[i].lesson();
  MakePrivateFolder(path_.parent_path());
  WriteFile(path_, EncodeWakeMemory(memory));
} catch (const std::exception& error) {
  log_(fmt::format("{}: what it has learned of its tags cannot be saved: {}.", camera_,
                   error.what()));
}

void Sentinel::Take(const Dispatch& dispatch, bool retained) {
  if (const std::optional<Reading> reading = receivers_.Take(dispatch, retained, clock_.Now()))
    waker_.Hear(*reading);
}

void Sentinel::Listen(const std::function<void(const Post&)>& also) {
  Drain(ears_.lines, [&](const Post& post) { Take(ParseLine(post.payload), false); });
  Drain(ears_.broker, [&](const Post& post) {
    if (also) also(post);
    triggers_.Read(post, clock_.Now());
    if (options_.standard_input) return;
    if (const std::optional<Dispatch> dispatch = ParseMessage(post.topic, post.payload))
      Take(*dispatch, post.care == Post::Care::kRetained);
  });
}

size_t Sentinel::TagsLearned() const {
  return std::ranges::count_if(waker_.pupils(),
                               [](const Pupil& pupil) { return pupil.lesson().trusted; });
}

Time Sentinel::LongestWait() const {
  return kApproach + waker_.usual_visit().value_or(kAssumedVisit);
}

WakeReport::Receiver Sentinel::Describe(size_t receiver, Time now) const {
  std::optional<Time> interval;
  for (size_t tag = 0; tag < options_.tags.size(); ++tag) {
    const std::vector<Signal>& signals = waker_.signals(tag);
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

std::string Sentinel::Outage(Time now) const {
  if (ears_.broker != nullptr && ears_.broker->session() == 0) return "The broker is away.";
  if (!options_.tags.empty() && receivers_.size() == 0) return "No receiver has heard a tag yet.";
  for (size_t i = 0; i < receivers_.size(); ++i) {
    if (receivers_.Silence(i, now))
      return fmt::format("The receiver {:?} is silent.", receivers_.name(i));
    if (receivers_.Garbles(i, now))
      return fmt::format("The receiver {:?} sends no reading that can be used.",
                         receivers_.name(i));
  }
  return "";
}

std::string Sentinel::Doubts() const {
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
void Sentinel::GiveUpOnDeadReceivers(Time now) {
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
  waker_ = MakeWaker({});
}

void Sentinel::Account(const Testimony& testimony, Time now) {
  if (const Time passed = now - std::exchange(stepped_, now);
      passed >= Time{} && passed < kClockJump) {
    (awake_ ? tally_.awake : tally_.asleep) += passed;
  } else {
    all_silent_at_ = now;  // They only seem so.
    woke_at_.reset();
  }
  if (testimony.overdue) woke_at_.reset();
  if (woke_at_ && testimony.in_view) {
    const Time latency = std::chrono::abs(now - *woke_at_);
    woke_at_.reset();
    if (tally_.wakes > 0 || latencies_.size() == 0)
      latencies_.Add(std::min(latency, tally_.wakes > 0 ? kLongestLatency : kLongestFirstLatency));
    waker_.SetLatency(latencies_.value().value_or(Time{}));
  }
  if (!testimony.in_view.value_or(false)) return;
  seen_since_saved_ = true;
  if (std::exchange(exploring_, false)) ++tally_.finds;
}

void Sentinel::Narrate(Time now) {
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

bool Sentinel::Decide(const Testimony& testimony) {
  const Time now = clock_.Now();
  const bool triggered = triggers_.Firing(now);
  if (triggered && !awake_) slot_.MakeDue();
  if (!slot_.Due(now)) return false;
  Account(testimony, now);
  GiveUpOnDeadReceivers(now);
  const std::string outage = Outage(now);
  concern_ = outage.empty() ? Doubts() : outage;
  Narrate(now);

  const bool was_awake = awake_;
  awake_ = waker_.Step({.end = now,
                        .seen = testimony.in_view,
                        .held = !concern_.empty() || triggered || testimony.busy,
                        .radio_sound = outage.empty()});
  if (waker_.Called() || triggered || !concern_.empty()) exploring_ = false;
  if (awake_ && !was_awake) {
    ++tally_.wakes;
    woke_at_ = now;
    exploring_ = waker_.exploring();
    if (exploring_) ++tally_.looks;
  }
  in_view_ = testimony.in_view.value_or(false);
  if (TagsLearned() != saved_learned_ ||
      std::chrono::abs(now - saved_) >= (seen_since_saved_ ? kSavingAfterVisits : kSavingOtherwise))
    Save();
  return true;
}

std::string Sentinel::Why() const {
  if (!concern_.empty()) return concern_;
  if (!awake_) return "Nothing calls for it.";
  if (in_view_) return "A subject is in view.";
  if (triggers_.Firing(stepped_)) return "A trigger has fired.";
  if (waker_.Called()) return "A tag may be in view.";
  return exploring_ ? "It looks now and then, in any case."
                    : "It is making sure that the view is empty.";
}

WakeReport Sentinel::Report() const {
  WakeReport report = tally_;
  report.ready = concern_.empty();
  report.why = Why();
  report.latency = latencies_.value().value_or(Time{});
  report.readings = receivers_.counts();
  for (size_t i = 0; i < receivers_.size(); ++i) report.receivers.push_back(Describe(i, stepped_));
  for (size_t tag = 0; tag < options_.tags.size(); ++tag) {
    report.tags.push_back(DescribeTag(options_.tags[tag], waker_.pupils()[tag],
                                      waker_.LevelsOf(tag, stepped_), report.receivers));
  }
  return report;
}

}  // namespace eyelid
