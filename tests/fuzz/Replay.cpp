// Stands in for libFuzzer: runs each file of the folder that is its last argument.

#include "engine/base/Files.h"
#include "tests/fuzz/Input.h"

int main(int argc, char** argv)
try {
    int count = 0;
    for (const auto& file : std::filesystem::directory_iterator{argv[argc - 1]}) {
        std::cerr << file.path().filename().native() << '\n';
        const std::string input = cordon::readFile(file);
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
        ++count;
    }
    return count > 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
