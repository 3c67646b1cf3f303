#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cordon {

/// The names of these codes are part of the API.
enum class ErrorCode {
    InvalidInput,
    NotFound,
    Conflict,
    Forbidden,
    Policy,
    Unsupported,
    Unavailable,
    Timeout,
    Protocol,
    Storage,
    Hypervisor,
    System,
};

[[nodiscard]] std::string_view nameOf(ErrorCode code);
/// An unknown name is System.
[[nodiscard]] ErrorCode errorCodeNamed(std::string_view name);

/// A failure. The message is for a person: lower case, naming what failed and any remedy.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error{message}, m_code{code} {}

    [[nodiscard]] ErrorCode code() const { return m_code; }

private:
    ErrorCode m_code;
};

/// Any exception as an Error.
[[nodiscard]] Error toError(const std::exception_ptr& failure);

/// Throws "cannot `action`: <errno's text>".
[[noreturn]] void throwSystemError(std::string_view action);

/// Passes a system call's result through, or throws if it is negative.
template <typename Result>
Result checked(Result result, std::string_view action)
{
    if (result < 0)
        throwSystemError(action);
    return result;
}

} // namespace cordon
