#pragma once

#include <string>
#include <string_view>

namespace eyelid::inline base {

// A URL that is given in the wrong place gets quoted as a name or a path. Its password may hold any
// character, so no pattern could find it in a message. Instead, all user input is registered as it
// arrives, and its private parts are masked in output: on the terminal, and in JSON.

// Registers a command-line argument or a string from the config. In a URL, everything but the
// scheme, host and port is private. In text without a scheme, a login or a query is private. A
// file's path has no secret.
void RegisterSecrets(std::string_view given);

// Replaces each registered secret with ***, even if it has since been normalised as a path, escaped
// or put in lower case. Any thread may call it.
std::string MaskSecrets(std::string text);

// Throws std::invalid_argument if the name holds a registered secret, since names are stored and
// published. The message calls the name `what`.
void RequireNoSecret(std::string_view name, std::string_view what);

}  // namespace eyelid::inline base
