#pragma once

#include <string>
#include <string_view>

namespace eyelid::inline base {

// A URL that is given in the wrong place gets quoted as a name or a path. Its password may hold any
// character, so no pattern could find it in a message. Instead, all that the user gives is noted on
// the way in, and what is private in it is masked on the way out: on the terminal, and in JSON.

// Takes an argument, or a text from the config. In a URL, all but the scheme, the host and the port
// is private. Without a scheme, a login or a query is. A path to a file has no secret.
void RegisterSecrets(std::string_view given);

// Puts *** for whatever has been noted, even if it has since been tidied as a path, escaped or put
// in lower case. Any thread may call it.
std::string MaskSecrets(std::string text);

// For a name, which is stored and published. Throws std::invalid_argument, calling it `what`.
void RequireNoSecret(std::string_view name, std::string_view what);

}  // namespace eyelid::inline base
