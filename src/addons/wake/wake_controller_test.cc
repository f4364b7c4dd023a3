#include "addons/wake/wake_controller.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "addons/wake/frigate.h"
#include "addons/wake/power.h"
#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::addons {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr Time kStep = 100ms;
constexpr int kNearDbm = -55;
constexpr int kFarDbm = -80;

class FakeBus : public transport::Bus {
 public:
  void Publish(transport::Message message) override { sent.push_back(std::move(message)); }
  [[nodiscard]] int64_t session() const override { return connection; }

  std::vector<transport::Message> sent;
  int64_t connection = 1;
};

struct ManualClock : Clock {
  [[nodiscard]] Time Now() const override { return now; }

  Time now = std::chrono::days(20'000);
};

class WakeControllerTest : public testing::Test {
 protected:
  void Start() {
    controller.reset();
    controller = std::make_unique<WakeController>(
        "garden", options, data.path(), WakeController::Inputs{.broker = &bus}, clock, log);
  }
  void SendReading(const std::string& room, const std::string& rssi) {
    bus.Enqueue({.topic = "espresense/devices/rex/" + room,
                 .payload = fmt::format(R"({{"id":"rex","rssi":{}}})", rssi)});
  }
  // Returns whether the camera is on.
  virtual bool Step(bool in_view) {
    controller->Poll();
    controller->Decide({.in_view = controller->awake() ? std::optional(in_view) : std::nullopt});
    return controller->awake();
  }
  // Runs for `length`, and returns the share of that time for which the camera was on.
  double RunFor(Time length, int rssi_dbm, bool in_view = false) {
    const int64_t steps = length / kStep;
    double on = 0;
    for (int64_t step = 0; step < steps; ++step) {
      clock.now += kStep;
      for (const std::string& room :
           clock.now % interval == Time{} ? rooms : std::vector<std::string>())
        SendReading(room, std::to_string(rssi_dbm + random.Integer(-3, 3)));
      on += Step(in_view) ? 1 : 0;
    }
    return on / static_cast<double>(steps);
  }
  // Simulates a visit, and returns the share of the time in view for which the camera was on.
  double Visit() {
    RunFor(5s, kNearDbm);
    const double on = RunFor(12s, kNearDbm, true);
    RunFor(70s, kFarDbm);
    return on;
  }
  void Learn(int visits = 4) {
    RunFor(60s, kFarDbm);
    for (int visit = 0; visit < visits; ++visit) Visit();
  }

  TempFolder data;
  WakeOptions options{.tags = {"Rex"}};
  std::vector<std::string> rooms = {"porch"};
  Time interval = 500ms;
  ManualClock clock;
  Random random{1};
  FakeBus bus;
  std::vector<std::string> lines;
  Log log = [this](const std::string& line) { lines.push_back(line); };
  std::unique_ptr<WakeController> controller;
};

TEST_F(WakeControllerTest, StaysAwakeUntilItHasLearnedAndRemembersOverARestart) {
  Start();
  Learn(3);
  EXPECT_EQ(controller->Report().asleep, Time{});
  Visit();
  Start();
  EXPECT_LT(RunFor(600s, kFarDbm), 0.05);
  EXPECT_EQ(Visit(), 1);
  EXPECT_GT(controller->Report().EnergySaved(), 0.8);
  EXPECT_GT(controller->Report().exploratory_wakes, 5);
}

TEST_F(WakeControllerTest, WakesWhenTheBrokerOrAnyReceiverGoesSilent) {
  rooms = {"porch", "shed"};
  Start();
  Learn();
  bus.connection = 0;
  EXPECT_GT(RunFor(10s, kFarDbm), 0.9);
  bus.connection = 2;
  EXPECT_LT(RunFor(30s, kFarDbm), 0.1);

  rooms.pop_back();
  RunFor(16s, kFarDbm);
  EXPECT_EQ(RunFor(600s, kFarDbm), 1);
  EXPECT_THAT(controller->Report().reason, HasSubstr("shed"));
  RunFor(std::chrono::hours(1), kFarDbm);
  Learn();
  EXPECT_LT(RunFor(300s, kFarDbm), 0.05);
  rooms.clear();
  bus.Enqueue({.topic = "espresense/rooms/porch/status", .payload = "offline"});
  EXPECT_GT(RunFor(5s, kFarDbm), 0.85);
}

TEST_F(WakeControllerTest, SleepsWhileItsTagIsOutOfRangeOfAReceiverThatIsAlive) {
  Start();
  Learn();
  rooms.clear();
  double on = 0;
  for (int heartbeat = 0; heartbeat < 20; ++heartbeat) {
    bus.Enqueue({.topic = "espresense/rooms/porch/telemetry", .payload = "{}"});
    on += RunFor(15s, kFarDbm) / 20;
  }
  EXPECT_LT(on, 0.05);
}

TEST_F(WakeControllerTest, CopesWithAReportEveryFiveSeconds) {
  interval = 5s;
  Start();
  Learn(6);
  EXPECT_LT(RunFor(300s, kFarDbm), 0.05);
  for (int visit = 0; visit < 5; ++visit) EXPECT_GT(Visit(), 0.9);
}

TEST_F(WakeControllerTest, SaysThatAReportAMinuteIsTooSlowAndStaysAwake) {
  interval = 60s;
  Start();
  Learn(40);
  EXPECT_EQ(controller->Report().asleep, Time{});
  EXPECT_THAT(lines, Contains(HasSubstr("every 60 s, which is too slow to help")));
}

TEST_F(WakeControllerTest, AReceiverThatScansInBurstsIsAsSlowAsItsPauses) {
  Start();
  Learn();
  for (int burst = 0; burst < 8; ++burst) {
    rooms = {"porch"};
    bus.Enqueue({.topic = "espresense/devices/phone/porch", .payload = R"({"rssi":-70})"});
    RunFor(10s, kFarDbm);
    rooms.clear();
    RunFor(55s, kFarDbm);
  }
  EXPECT_EQ(controller->Report().reason, "Its receivers are too slow to help.");
}

TEST_F(WakeControllerTest, StaysAwakeWhileAllItsTagsReadingsAreRejected) {
  Start();
  Learn();
  for (int heartbeat = 0; heartbeat < 10; ++heartbeat) {
    bus.Enqueue({.topic = "espresense/rooms/porch/telemetry", .payload = "{}"});
    EXPECT_GT(RunFor(10s, 127), 0.7);
  }
}

TEST_F(WakeControllerTest, KeepsWhatItHasLearnedWhenTheClockJumps) {
  rooms = {"porch", "shed"};
  Start();
  Learn();
  clock.now += std::chrono::days(3);
  rooms.pop_back();
  RunFor(1s, kFarDbm);
  EXPECT_TRUE(controller->Report().tags.at(0).learned);
}

TEST_F(WakeControllerTest, CountsAndIgnoresBadReadings) {
  Start();
  Learn();
  const ReadingCounts before = controller->Report().readings;
  for (const char* rssi : {"\"-40\"", "null", "", "0", "127", "-300", "-80", "-80"})
    SendReading("porch", rssi);
  bus.Enqueue({.topic = "espresense/devices/rex/porch",
               .payload = R"({"rssi":-40})",
               .delivery = transport::Message::Delivery::kRetained});
  bus.Enqueue({.topic = "espresense/devices/tom/porch", .payload = R"({"rssi":-40})"});
  rooms.clear();
  RunFor(2s, kFarDbm);
  const WakeReport report = controller->Report();
  EXPECT_EQ(report.readings.DescribeIgnored(),
            "3 malformed, 1 stale, 1 duplicate and 3 impossible");
  EXPECT_EQ(report.readings.taken, before.taken + 1);
  EXPECT_NEAR(report.tags.at(0).level_dbm, kFarDbm, 3);
}

TEST_F(WakeControllerTest, LearnsAgainAfterDamageAndLeavesALaterFormatAlone) {
  const std::filesystem::path path = WakeStatePath(data.path(), "garden");
  MakePrivateFolder(path.parent_path());
  WriteFile(path, "{");
  Start();
  Learn();
  EXPECT_TRUE(controller->Report().ready);
  controller.reset();
  WriteFile(path, R"({"format":2})");
  EXPECT_THROW(Start(), std::runtime_error);
  EXPECT_EQ(ReadFile(path), R"({"format":2})");
}

TEST_F(WakeControllerTest, ATriggerAloneWakesItOnceItHasBeenSeenToWork) {
  options = {.triggers = {"zigbee2mqtt/+"}};
  rooms.clear();
  const auto send_trigger = [&](const char* payload) {
    bus.Enqueue({.topic = "zigbee2mqtt/pir", .payload = payload});
  };
  Start();
  send_trigger(R"({"occupancy":false})");
  EXPECT_EQ(RunFor(60s, 0), 1);
  send_trigger(R"({"battery":90,"occupancy":false,"motion":true})");
  EXPECT_EQ(RunFor(300s, 0), 1);
  send_trigger("OFF");
  EXPECT_LT(RunFor(30s, 0), 0.1);
  send_trigger("ring");
  EXPECT_NEAR(RunFor(60s, 0), 0.5, 0.03);
}

class FrigateSwitchTest : public WakeControllerTest {
 protected:
  void SendFromFrigate(const std::string& topic, const std::string& payload) {
    bus.Enqueue({.topic = "frigate/" + topic, .payload = payload});
  }
  bool Step(bool in_view) override {
    frigate_.Poll();
    for (const transport::Message& message : std::exchange(bus.sent, {})) {
      if (message.topic == "frigate/onConnect") {
        if (!activity.empty()) SendFromFrigate("camera_activity", activity);
        continue;
      }
      EXPECT_EQ(message.topic, "frigate/garden/enabled/set");
      on = message.payload == "ON";
      SendFromFrigate("garden/enabled/state", message.payload);
    }
    if (const bool seen = on && in_view; std::exchange(seen_, seen) != seen)
      SendFromFrigate("garden/dog", seen ? "1" : "0");
    return on;
  }
  static std::string Activity(const std::string& objects) {
    return R"({"shed":{"objects":[{"label":"cat"}]},"garden":{"objects":[)" + objects + "]}}";
  }

  bool on = false;
  // Frigate's response when it is asked what is in view. Old releases give none.
  std::string activity = Activity(R"({"label":"car","stationary":true})");

 private:
  bool seen_ = false;
  FrigateSwitch frigate_{{.camera = "garden", .start_up_s = 2, .wake = options},
                         data.path(),
                         {.broker = &bus},
                         clock,
                         log};
};

TEST_F(FrigateSwitchTest, LearnsFromCountsAndLeavesItOnWhileFrigateIsAway) {
  SendFromFrigate("garden/car", "1");
  Learn();
  EXPECT_LT(RunFor(600s, kFarDbm), 0.07);
  EXPECT_EQ(Visit(), 1);
  SendFromFrigate("available", "offline");
  RunFor(120s, kFarDbm);
  EXPECT_EQ(RunFor(300s, kFarDbm), 1);
  SendFromFrigate("available", "online");
  EXPECT_LT(RunFor(60s, kFarDbm), 0.15);
}

TEST_F(FrigateSwitchTest, SomeoneWhoCameWhileCountsCouldBeMissedKeepsItOn) {
  Learn();
  activity = Activity(R"({"label":"person-verified","stationary":true})");
  const std::vector<std::function<void()>> interruptions = {
      [&] { ++bus.connection; }, [&] { SendFromFrigate("available", "online"); }};
  for (const auto& interrupt : interruptions) {
    interrupt();
    RunFor(1s, kFarDbm);
    EXPECT_EQ(RunFor(15s, kFarDbm), 1);
    SendFromFrigate("garden/person", "0");
    EXPECT_LT(RunFor(300s, kFarDbm), 0.15);
  }
}

TEST_F(FrigateSwitchTest, ItStaysOnUntilFrigateSaysWhatIsInView) {
  Learn();
  for (const char* response : {"", R"({"garden":{"config":{}}})", R"({"shed":{"objects":[]}})",
                               R"({"garden":{"objects":[7]}})", "[nonsense"}) {
    SCOPED_TRACE(response);
    activity = response;
    ++bus.connection;
    RunFor(1s, kFarDbm);
    SendFromFrigate("garden/dog", "0");  // A person may still be there.
    EXPECT_EQ(RunFor(120s, kFarDbm), 1);
    SendFromFrigate("garden/all", "0");
    EXPECT_LT(RunFor(120s, kFarDbm), 0.15);
  }
  EXPECT_THAT(lines, Contains(HasSubstr("until Frigate says")));
}

TEST(FrigateCounts, TheCountsOfAllThatIsWantedAreEnough) {
  FrigateCounts counts({"dog", "car"});
  counts.ReadCount("dog", "0");
  counts.ReadCount("car", "1");
  EXPECT_FALSE(counts.Known());
  counts.ReadCount("car/active", "0");
  EXPECT_TRUE(counts.Known());
  EXPECT_FALSE(counts.AnyPresent());
}

TEST(ReceiverMessage, ReadsEachKindOfReceiver) {
  for (const auto& [topic, payload] :
       {std::pair("espresense/devices/tile:1/Porch", R"({"mac":"aabbccddeeff","rssi":-70.0})"),
        {"home/porch/BTtoMQTT/AABBCCDDEEFF", R"({"rssi":-70})"},
        {"omg/Porch/BTtoMQTT/collar", R"({"id":"aa:bb:cc:dd:ee:ff","rssi":-70})"}}) {
    const ReceiverMessage message = ParseMessage(topic, payload).value();
    EXPECT_EQ(message.receiver, "porch");
    EXPECT_THAT(message.keys, Contains(TagKey("AA-BB-CC-DD-EE-FF")));
    EXPECT_EQ(message.rssi_dbm, -70);
  }
  EXPECT_EQ(ParseMessage("home/porch/LWT", "offline").value().kind, ReceiverMessage::Kind::kGone);
  EXPECT_FALSE(ParseMessage("frigate/garden/dog", "1"));
}

TEST(ReceiverMessage, ReadsLines) {
  for (const char* line : {"-70", "rex -70\r", "shed,rex,-70.0", "1700000000.5\tshed\trex\t-70"})
    EXPECT_EQ(ParseLine(line).rssi_dbm, -70) << line;
  EXPECT_EQ(ParseLine("Shed  rex -70").receiver, "stdin/shed");
  for (const char* line : {"rex", ",,", "noon shed rex -70", "rex nan", "1 2 3 4 -70"})
    EXPECT_EQ(ParseLine(line).kind, ReceiverMessage::Kind::kMalformed) << line;
  EXPECT_EQ(ParseLine("").kind, ReceiverMessage::Kind::kHeartbeat);
}

TEST(Power, SaysHowACommandFailedAndNothingOfWhatItWas) {
  EXPECT_EQ(RunPowerCommand("true"), "");
  EXPECT_EQ(RunPowerCommand("echo secret; exit 7"), "exited with 7");
}

}  // namespace
}  // namespace eyelid::addons
