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
  std::string type;            // As Open Inference names it, such as FP32.
  std::vector<int64_t> shape;  // In a signature, a side that may vary is under 1.
  std::vector<float> values;

  // Such as "images FP32 [1, 3, 640, 640]".
  [[nodiscard]] std::string Describe() const;
  // These three throw std::runtime_error, for a type that is not a number or for sizes that differ.
  void Validate() const;
  [[nodiscard]] std::string Bytes() const;
  void SetBytes(std::string_view bytes);
};

// The bytes of each value.
size_t SizeOfType(const std::string& type);

// A model that can be run, here or on a server.
class ModelRunner {
 public:
  struct Signature {
    std::vector<Tensor> inputs;  // Without values.
    std::string names;           // Of its classes, if it holds them, as a YOLO writes them.
    std::string trained_size;    // Likewise: "[height, width]".
    std::string head;            // Likewise: the class of its last layer.
  };

  virtual ~ModelRunner() = default;
  [[nodiscard]] virtual const Signature& signature() const = 0;
  // Any thread may call it. Throws std::runtime_error.
  virtual std::vector<Tensor> Run(std::span<const Tensor> inputs) = 0;
};

}  // namespace eyelid::vision
