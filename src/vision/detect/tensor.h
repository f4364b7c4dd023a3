#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::vision {

// An input or output of a model. Whatever its type, its values are held as floats.
struct Tensor {
  std::string name;
  std::string type;            // The data type as Open Inference names it, such as FP32.
  std::vector<int64_t> shape;  // In a signature, a side that may vary is under 1.
  std::vector<float> values;

  // Describes the tensor, for example "images FP32 [1, 3, 640, 640]".
  [[nodiscard]] std::string Describe() const;
  // These three throw std::runtime_error, for a type that is not a number or for sizes that differ.
  void Validate() const;
  [[nodiscard]] std::string Bytes() const;
  void SetBytes(std::string_view bytes);
};

// The size in bytes of one value of this type.
size_t SizeOfType(const std::string& type);

// A model that can be run, here or on a server.
class ModelRunner {
 public:
  struct Signature {
    std::vector<Tensor> inputs;  // The inputs have names, types and shapes, but no values.
    std::string names;           // The class names in a YOLO's metadata, if there are any.
    std::string trained_size;    // The "[height, width]" in that metadata.
    std::string head;            // The class of the last layer in that metadata.
  };

  virtual ~ModelRunner() = default;
  [[nodiscard]] virtual const Signature& signature() const = 0;
  // Any thread may call it. Throws std::runtime_error.
  virtual std::vector<Tensor> Run(std::span<const Tensor> inputs) = 0;
};

}  // namespace eyelid::vision
