#include "storage/gates/encoding.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

namespace eyelid::storage {
namespace {

using Json = nlohmann::json;

constexpr uint32_t kMaxBlobBytes = 16 << 20;  // Thirty times the size of the largest real blob.

void Require(bool holds) {
  if (!holds) throw std::invalid_argument("what was learned is damaged");
}

// Returns the uncompressed length of the CBOR, followed by its zlib stream, whose checksum catches
// damage.
std::string Pack(const Json& json) {
  const std::vector<uint8_t> plain = Json::to_cbor(json);
  const auto length = static_cast<uint32_t>(plain.size());
  uLongf size = compressBound(length);
  std::string packed(sizeof(length) + size, '\0');
  std::memcpy(packed.data(), &length, sizeof(length));
  compress2(reinterpret_cast<Bytef*>(packed.data() + sizeof(length)), &size, plain.data(), length,
            Z_BEST_SPEED);
  packed.resize(sizeof(length) + size);
  return packed;
}

template <typename Read>
auto Unpack(std::string_view packed, Read read) {
  uint32_t length = 0;
  Require(packed.size() > sizeof(length));
  std::memcpy(&length, packed.data(), sizeof(length));
  packed.remove_prefix(sizeof(length));
  Require(length <= kMaxBlobBytes);
  std::vector<uint8_t> plain(length);
  uLongf size = length;
  Require(uncompress(plain.data(), &size, reinterpret_cast<const Bytef*>(packed.data()),
                     packed.size()) == Z_OK);
  try {
    return read(Json::from_cbor(plain));
  } catch (const Json::exception&) {
    throw std::invalid_argument("what was learned is damaged");
  }
}

std::vector<uint8_t> ReadBytes(const Json& json, size_t size) {
  Require(json.get_binary().size() == size);
  return json.get_binary();
}

// Each pixel is stored as its difference from the one before, which compresses to half the size.
Json ThumbnailJson(const Image& thumbnail) {
  std::vector<uint8_t> deltas = thumbnail.pixels;
  for (size_t i = Image::kChannels; i < deltas.size(); ++i)
    deltas[i] -= thumbnail.pixels[i - Image::kChannels];
  return Json::binary(std::move(deltas));
}

Image ReadThumbnail(const Json& json) {
  Image thumbnail = vision::BlankThumbnail();
  std::vector<uint8_t>& pixels = thumbnail.pixels = ReadBytes(json, thumbnail.pixels.size());
  for (size_t i = Image::kChannels; i < pixels.size(); ++i)
    pixels[i] += pixels[i - Image::kChannels];
  return thumbnail;
}

vision::CellMask ReadCells(const Json& json) { return vision::CellMask(json.get<std::string>()); }

Json BoxesJson(const std::vector<Box>& boxes) {
  Json list = Json::array();
  for (const Box& box : boxes) list.push_back({box.x, box.y, box.width, box.height});
  return list;
}

std::vector<Box> ReadBoxes(const Json& list) {
  std::vector<Box> boxes;
  for (const Json& numbers : list) {
    Require(std::ranges::all_of(numbers, [](float number) { return std::abs(number) <= 2; }));
    boxes.push_back({numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)});
  }
  return boxes;
}

template <typename Enum>
Enum ReadEnum(const Json& json, Enum last) {
  Require(json >= 0 && json <= static_cast<int>(last));
  return json.get<Enum>();
}

Json ExampleJson(const vision::Example& example, int64_t key) {
  return {{"view", key},
          {"subjects", BoxesJson(example.targets.subjects)},
          {"ignored", BoxesJson(example.targets.ignored)},
          {"others", BoxesJson(example.others)},
          {"quiet", example.targets.negative.to_string()},
          {"unexplained", example.unexplained.to_string()},
          {"disturbance", example.change_level},
          {"unsure", example.unsure},
          {"doubtful", example.near_visit},
          {"role", example.split},
          {"group", example.group},
          {"weight", example.weight},
          {"trained_on", example.trained_on}};
}

vision::Example ReadExample(const Json& json) {
  vision::Example example{
      .others = ReadBoxes(json.at("others")),
      .unexplained = ReadCells(json.at("unexplained")),
      .change_level = ReadEnum(json.at("disturbance"), vision::ChangeLevel::kGlobal),
      .unsure = json.at("unsure"),
      .near_visit = json.at("doubtful"),
      .split = ReadEnum(json.at("role"), vision::Split::kWithheld),
      .group = json.at("group"),
      .weight = json.at("weight"),
      .trained_on = json.at("trained_on")};
  for (const Box& box : ReadBoxes(json.at("subjects"))) example.targets.AddSubject(box);
  for (const Box& box : ReadBoxes(json.at("ignored"))) example.targets.Ignore(box);
  example.rejected = std::exchange(example.targets.negative, ReadCells(json.at("quiet")));
  return example;
}

Json WeightsJson(const vision::GateWeights& weights) {
  Json layers = Json::array();
  for (const vision::Convolution& layer : weights.layers) {
    layers.push_back({{"inputs", layer.inputs},
                      {"outputs", layer.outputs},
                      {"stride", layer.stride},
                      {"weights", layer.weights},
                      {"bias", layer.bias},
                      {"scale", layer.scale}});
  }
  return {{"layers", layers},
          {"head", weights.head},
          {"head_scale", weights.head_scale},
          {"head_bias", weights.head_bias}};
}

vision::GateWeights ReadWeights(const Json& json) {
  vision::GateWeights weights{.head = json.at("head"),
                              .head_scale = json.at("head_scale"),
                              .head_bias = json.at("head_bias")};
  for (const Json& layer : json.at("layers")) {
    weights.layers.push_back({.inputs = layer.at("inputs"),
                              .outputs = layer.at("outputs"),
                              .stride = layer.at("stride"),
                              .weights = layer.at("weights"),
                              .bias = layer.at("bias"),
                              .scale = layer.at("scale")});
  }
  weights.Validate();
  return weights;
}

Json ProgressJson(const pipeline::LearnerProgress& progress) {
  return {{"answers", progress.answers},
          {"answers_at_training", progress.responses_at_training},
          {"answers_at_distilling", progress.responses_at_distilling},
          {"trainings", progress.trainings},
          {"groups", progress.groups},
          {"visits", progress.visits},
          {"tiny_visits", progress.tiny_visits},
          {"caution", progress.threshold_offset},
          {"unmended", progress.pending_fault}};
}

pipeline::LearnerProgress ReadProgress(const Json& json) {
  return {.answers = json.at("answers"),
          .responses_at_training = json.at("answers_at_training"),
          .responses_at_distilling = json.at("answers_at_distilling"),
          .trainings = json.at("trainings"),
          .groups = json.at("groups"),
          .visits = json.at("visits"),
          .tiny_visits = json.at("tiny_visits"),
          .threshold_offset = json.at("caution"),
          .pending_fault = ReadEnum(json.at("unmended"), pipeline::FailOpenReason::kLowRecall)};
}

}  // namespace

std::string EncodeView(const vision::View& view) {
  return Pack({{"time_us", view.time.count()},
               {"thumbnail", ThumbnailJson(view.thumbnail)},
               {"background", ThumbnailJson(view.background)},
               {"restlessness", Json::binary(view.temporal_noise)},
               {"fired", view.fired.to_string()}});
}

vision::View DecodeView(std::string_view bytes) {
  return Unpack(bytes, [](const Json& json) {
    return vision::View{
        .time = Time(json.at("time_us").get<int64_t>()),
        .thumbnail = ReadThumbnail(json.at("thumbnail")),
        .background = ReadThumbnail(json.at("background")),
        .temporal_noise = ReadBytes(json.at("restlessness"), vision::kThumbnailPixels),
        .fired = ReadCells(json.at("fired"))};
  });
}

std::string EncodeThumbnails(const std::vector<Image>& thumbnails) {
  Json list = Json::array();
  for (const Image& thumbnail : thumbnails) list.push_back(ThumbnailJson(thumbnail));
  return Pack(list);
}

std::vector<Image> DecodeThumbnails(std::string_view bytes) {
  return Unpack(bytes, [](const Json& list) {
    std::vector<Image> thumbnails;
    for (const Json& json : list) thumbnails.push_back(ReadThumbnail(json));
    return thumbnails;
  });
}

std::string EncodeLearnerState(const pipeline::LearnerState& state,
                               const std::vector<int64_t>& keys) {
  Json examples = Json::array();
  for (size_t i = 0; i < keys.size(); ++i)
    examples.push_back(ExampleJson(state.examples[i], keys[i]));
  Json runs = Json::array();
  for (const pipeline::PictureRun& run : state.runs) {
    runs.push_back({{"length", run.length},
                    {"rank", run.rank ? Json(*run.rank) : Json()},
                    {"by_audit", run.by_audit}});
  }
  return Pack({{"parameters", state.parameters},
               {"weights", state.weights ? WeightsJson(*state.weights) : Json()},
               {"examples", examples},
               {"runs", runs},
               {"progress", ProgressJson(state.progress)}});
}

pipeline::LearnerState DecodeLearnerState(std::string_view bytes, std::vector<int64_t>& keys) {
  return Unpack(bytes, [&](const Json& json) {
    pipeline::LearnerState state{.parameters = json.at("parameters"),
                                 .progress = ReadProgress(json.at("progress"))};
    if (!json.at("weights").is_null()) state.weights = ReadWeights(json["weights"]);
    for (const Json& example : json.at("examples")) {
      state.examples.push_back(ReadExample(example));
      keys.push_back(example.at("view"));
    }
    for (const Json& run : json.at("runs")) {
      Require(run.at("length") > 0);
      state.runs.push_back({.length = run["length"], .by_audit = run.at("by_audit")});
      if (!run.at("rank").is_null()) state.runs.back().rank = run["rank"].get<float>();
    }
    return state;
  });
}

int64_t KeyOf(const vision::View& view) {
  const auto sum = [](uLong start, const std::vector<uint8_t>& bytes) {
    return crc32(start, bytes.data(), bytes.size());
  };
  const uint64_t picture = sum(static_cast<uint32_t>(view.time.count()), view.thumbnail.pixels);
  const uint64_t context =
      sum(sum(view.fired.count(), view.background.pixels), view.temporal_noise);
  return static_cast<int64_t>(picture << 32 | context);
}

}  // namespace eyelid::storage
