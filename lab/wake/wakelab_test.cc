#include <gmock/gmock.h>

#include "lab/wake/gaussian_process.h"
#include "lab/wake/radio_log.h"
#include "lab/wake/wake_score.h"

namespace eyelid::lab {
namespace {

std::string Read(std::string_view text, RadioLogReader& reader) {
  std::string all;
  for (const auto& entry : reader.Read(CsvTable(text, "log.csv", "rssi_dbm"), false)) {
    all += testing::PrintToString(std::tuple(Seconds(entry.reading.time),
                                             reader.receivers.names()[entry.reading.receiver],
                                             entry.reading.rssi_dbm, entry.in_view));
  }
  return all;
}

TEST(RadioLog, ReadsTheFormsThatSpreadsheetsSave) {
  for (const std::string_view text : {
           "time_s,receiver,tag,rssi_dbm,in_view\n0.5,shed,rex,-70.5,0\n1,shed,rex,-60,1",
           "\ufefftime_s,receiver,tag,rssi_dbm,in_view\r\n0.5,shed,rex,-70.5,0\r\n1,shed,rex,-60,"
           "1\r\n,,,,\r\n",
           "sep=;\rTime_s;Receiver;Tag;RSSI_dBm;in_view\r0,5;shed;rex;-70,5;FALSE\r1;Shed;rex;-60;"
           "TRUE\r",
           "My "
           "log\n\ntag\trssi_dbm\tin_view\ttime_s\treceiver\nrex\t\u221260\t1\t1\tshed\nrex\t-70."
           "5\t0\t5E-01\tshed\n",
           "\"time_s\",\"receiver\",\"tag\",\"rssi_dbm\",\"in_view\",note\n\"0,5\", shed "
           ",rex,\"-70,5\",0,\"a \"\"b\"\",\nc\"\n1,shed,rex,-60,1,5\" wide\n",
       }) {
    RadioLogReader reader;
    EXPECT_EQ(Read(text, reader), R"((0.5, "shed", -70.5, false)(1, "shed", -60, true))") << text;
    EXPECT_EQ(reader.counts.Ignored(), 0) << text;
  }
}

TEST(RadioLog, CountsBadRowsAndKeepsTheRest) {
  RadioLogReader reader;
  EXPECT_EQ(Read("time_s,receiver,tag,rssi_dbm,in_view\n1,a,rex,-60,1\n1,a,rex,-60,1\n2,a,rex,0,1\n"
                 "3,a,rex,weak,1\n4,a,rex,-60,5,1\n5,a\n1e9,a,rex,-60,1\n6,a,rex,-61,0\n",
                 reader),
            R"((1, "a", -60, true)(6, "a", -61, false))");
  EXPECT_EQ(reader.counts.DescribeIgnored(), "3 malformed, 1 stale, 1 duplicate and 1 impossible");
  EXPECT_THAT(reader.first_malformed, testing::HasSubstr("log.csv, line 5: its rssi_dbm"));
}

TEST(GaussianProcess, FindsACurveThroughNoise) {
  const auto truth = [](double rssi_dbm) { return std::exp(-std::pow((rssi_dbm + 45) / 8, 2)); };
  Random random(1);
  std::vector<GaussianProcess::Point> points(3000);
  for (auto& [rssi_dbm, seen] : points) {
    rssi_dbm = random.Uniform(-70, -25);
    seen = random.Chance(truth(rssi_dbm)) ? 1 : 0;
  }
  const GaussianProcess process(points);
  for (const double rssi_dbm : {-65.0, -52.0, -45.0, -40.0, -30.0})
    EXPECT_NEAR(process.Chance(rssi_dbm), truth(rssi_dbm), 0.08) << rssi_dbm;
}

TEST(WakeScore, ChargesForStartingAndCreditsOnlyWhatWasSeen) {
  // In the five slots the camera is asleep, starting, seeing a subject, seeing nobody, and asleep
  // while a subject is there.
  const WakeTrial trial{
      .slot = 1s,
      .latency = 1s,
      .test = {{{{}, {.detections = 10}, {.detections = 10}, {}, {.detections = 10}}}}};
  const WakeScore score = ScoreTrial(trial, *PeriodicWakePolicy(2s).make(trial));
  EXPECT_DOUBLE_EQ(score.Accuracy(), 2.0 / 5);
  EXPECT_DOUBLE_EQ(score.Recall(), 1.0 / 3);
  EXPECT_NEAR(score.energy_j, 3 * 0.2 + 2 * 0.001 + 2 * 0.00015, 1e-9);
  EXPECT_NEAR(score.wrong_energy_j, 2 * 0.2 + 0.001 + 2 * 0.00015, 1e-9);
  EXPECT_EQ(score.visits_caught, 1);
}

}  // namespace
}  // namespace eyelid::lab
