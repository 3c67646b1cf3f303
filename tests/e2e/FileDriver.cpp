// Runs in a guest and on the host, and prints what the filesystem does, so that two can be
// compared.
//   FileDriver random FOLDER SEED STEPS   random operations, each with its result
//   FileDriver tree FOLDER                everything in the folder
//   FileDriver watch PATH...              inotify's events, for ever

#include "engine/base/Fd.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <vector>

namespace {

namespace fs = std::filesystem;
using cordon::Fd;
using std::to_string;
using Text = std::string;

/// Times that are set lie before this one; later ones come from the clock, and differ.
constexpr time_t lastChosenTime = 1'500'000'000;
constexpr std::size_t maxFileBytes = 1 << 20;

Text outcome(long result)
{
    return result < 0 ? strerrorname_np(errno) : "ok";
}

Text amount(long result)
{
    return result < 0 ? outcome(result) : to_string(result);
}

Text digest(std::string_view bytes)
{
    return to_string(bytes.size()) + '#' + to_string(std::hash<std::string_view>{}(bytes));
}

Text shown(const Text& path)
{
    Text text = path.size() > 60 ? digest(path) : path;
    std::ranges::replace(text, '\n', '?');
    return text;
}

Text readAt(int file, std::size_t size, off_t offset)
{
    Text bytes(size, '\0');
    const ssize_t count = pread(file, bytes.data(), size, offset);
    return count < 0 ? outcome(count) : digest({bytes.data(), static_cast<std::size_t>(count)});
}

Text describe(const struct stat& status)
{
    Text text = "mode " + to_string(status.st_mode);
    if (!S_ISDIR(status.st_mode))
        text += " size " + to_string(status.st_size) + " links " + to_string(status.st_nlink);
    if (status.st_mtime < lastChosenTime)
        text += " time " + to_string(status.st_mtime) + '.' + to_string(status.st_mtim.tv_nsec);
    return text;
}

void printTree()
{
    const std::set<fs::path> paths{fs::recursive_directory_iterator{"."}, {}};
    std::map<ino_t, Text> firstNames;
    for (const fs::path& path : paths) {
        struct stat status{};
        std::cout << shown(path) << ": " << outcome(lstat(path.c_str(), &status)) << ' '
                  << describe(status) << " is "
                  << firstNames.try_emplace(status.st_ino, shown(path)).first->second << ' ';
        if (S_ISLNK(status.st_mode))
            std::cout << shown(fs::read_symlink(path));
        if (S_ISREG(status.st_mode))
            std::cout << readAt(Fd{open(path.c_str(), O_RDONLY)}.get(), 4 * maxFileBytes, 0);
        std::cout << '\n';
    }
}

/// What it draws never depends on a result, so one difference does not change later operations.
class RandomWork {
public:
    explicit RandomWork(unsigned long seed) : m_random{seed} {}

    Text step()
    {
        using Operation = Text (RandomWork::*)();
        using Self = RandomWork;
        static const std::vector<std::pair<Text, Operation>> operations{
            {"open", &Self::openFile},      {"open", &Self::openFile},
            {"open", &Self::openFile},      {"close", &Self::closeFile},
            {"write", &Self::writeAt},      {"write", &Self::writeAt},
            {"read", &Self::readBack},      {"truncate", &Self::resize},
            {"fallocate", &Self::allocate}, {"mmap", &Self::map},
            {"fsync", &Self::flush},        {"lock", &Self::lock},
            {"mkdir", &Self::makeFolder},   {"remove", &Self::remove},
            {"rename", &Self::rename},      {"link", &Self::hardLink},
            {"symlink", &Self::softLink},   {"chmod", &Self::setMode},
            {"times", &Self::setTimes},     {"stat", &Self::inspect},
            {"list", &Self::list}};
        const auto& [name, operation] = operations[below(operations.size())];
        m_drawn = name;
        const Text result = (this->*operation)();
        return m_drawn + " -> " + result;
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    template <typename Number = std::size_t>
    Number number(std::size_t limit)
    {
        const std::size_t value = below(limit);
        m_drawn += ' ' + to_string(value);
        return static_cast<Number>(value);
    }

    template <typename Value>
    Value oneOf(std::initializer_list<Value> values)
    {
        const Value value = values.begin()[below(values.size())];
        m_drawn += ' ' + to_string(value);
        return value;
    }

    Text name()
    {
        static const std::vector<Text> odd{"A",        "two words",    "line\nbreak",
                                           "\xff\xfe", "caf\xc3\xa9",  "cafe\xcc\x81",
                                           "-*?\\:\"", Text(255, 'n'), Text(256, 'n')};
        return below(6) == 0 ? odd[below(odd.size())] : Text(1, "abcde"[below(5)]);
    }

    Text path()
    {
        Text text = name();
        while (below(4) == 0)
            text += '/' + name();
        m_drawn += " '" + shown(text) + '\'';
        return text;
    }

    Fd& file() { return m_files.at(number(m_files.size())); }
    off_t offset() { return number<off_t>(below(4) == 0 ? maxFileBytes / 2 : 9000); }
    std::size_t length() { return 1 + number(below(8) == 0 ? 300'000 : 5000); }
    char letter() { return static_cast<char>('a' + below(26)); }

    Text openFile()
    {
        Fd& slot = file();
        const Text target = path();
        const int access = oneOf({O_RDWR, O_RDWR, O_RDWR, O_RDONLY, O_WRONLY, O_RDWR | O_APPEND});
        const int how =
            oneOf({0, O_CREAT, O_CREAT, O_CREAT | O_EXCL, O_CREAT | O_TRUNC, O_NOFOLLOW});
        Fd opened{open(target.c_str(), access | how, oneOf({0644, 0644, 0666, 0755, 0444}))};
        if (!opened)
            return outcome(-1);
        slot = std::move(opened);
        return "ok";
    }

    Text closeFile() { return outcome(close(file().release())); }
    Text flush() { return outcome(fsync(file().get())); }

    Text writeAt()
    {
        const int target = file().get();
        const std::size_t size = length();
        const Text bytes(size, letter());
        return amount(pwrite(target, bytes.data(), size, offset()));
    }

    Text readBack()
    {
        const int source = file().get();
        const std::size_t size = length();
        return readAt(source, size, offset());
    }

    Text resize()
    {
        const off_t size = offset();
        return outcome(below(2) == 0 ? ftruncate(file().get(), size)
                                     : truncate(path().c_str(), size));
    }

    Text allocate()
    {
        const int target = file().get();
        const int mode = oneOf({0, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE});
        const off_t start = offset();
        const auto size = static_cast<off_t>(length());
        // Whether a hole past the end counts as a change of the file differs among local disks.
        const Text result = outcome(fallocate(target, mode, start, size));
        futimens(target, nullptr);
        return result;
    }

    Text map()
    {
        const int target = file().get();
        const std::size_t position = number(maxFileBytes);
        const char value = letter();
        struct stat status{};
        if (fstat(target, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
            return "nothing to map";
        const auto size = static_cast<std::size_t>(status.st_size);
        void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, target, 0);
        if (memory == MAP_FAILED)
            return outcome(-1);
        auto* bytes = static_cast<char*>(memory);
        bytes[position % size] = value;
        const Text result = digest({bytes, size}) + ' ' + outcome(msync(memory, size, MS_SYNC));
        munmap(memory, size);
        return result;
    }

    Text lock()
    {
        const int target = file().get();
        if (number(2) == 0)
            return outcome(flock(target, oneOf({LOCK_SH, LOCK_EX, LOCK_UN}) | LOCK_NB));
        const struct flock range{.l_type = oneOf<short>({F_RDLCK, F_WRLCK, F_UNLCK}),
                                 .l_start = number<off_t>(20),
                                 .l_len = number<off_t>(20)};
        return outcome(fcntl(target, F_OFD_SETLK, &range));
    }

    Text makeFolder() { return outcome(mkdir(path().c_str(), 0755)); }

    Text remove()
    {
        const Text target = path();
        return outcome(unlinkat(AT_FDCWD, target.c_str(), oneOf({0, 0, AT_REMOVEDIR})));
    }

    Text rename()
    {
        const Text from = path();
        const Text to = path();
        const auto how = oneOf<unsigned>({0, 0, RENAME_NOREPLACE, RENAME_EXCHANGE});
        return outcome(renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), how));
    }

    Text hardLink()
    {
        const Text from = path();
        return outcome(link(from.c_str(), path().c_str()));
    }

    Text softLink()
    {
        const Text target = path();
        return outcome(symlink(target.c_str(), path().c_str()));
    }

    /// The owner can always read and enter, so that the tree can be listed.
    Text setMode()
    {
        const auto mode = oneOf<mode_t>({0700, 0755, 0775, 0777, 0750, 0555});
        return outcome(below(2) == 0 ? fchmod(file().get(), mode) : chmod(path().c_str(), mode));
    }

    Text setTimes()
    {
        const timespec time{number<time_t>(lastChosenTime), number<long>(1'000'000'000)};
        const std::array times{time, time};
        if (below(2) == 0)
            return outcome(futimens(file().get(), times.data()));
        return outcome(utimensat(AT_FDCWD, path().c_str(), times.data(), AT_SYMLINK_NOFOLLOW));
    }

    Text inspect()
    {
        struct stat status{};
        const int result =
            below(2) == 0 ? fstat(file().get(), &status) : lstat(path().c_str(), &status);
        return result < 0 ? outcome(result) : describe(status);
    }

    Text list()
    {
        std::error_code failure;
        const Text folder = below(2) == 0 ? "." : path();
        Text names;
        for (const fs::path& entry :
             std::set<fs::path>{fs::directory_iterator{folder, failure}, {}})
            names += entry.string() + '/';
        return failure ? failure.message() : digest(names);
    }

    std::mt19937_64 m_random;
    std::array<Fd, 4> m_files;
    Text m_drawn;
};

void watch(const std::vector<Text>& paths)
{
    const std::map<std::uint32_t, Text> kinds{{IN_MODIFY, "modify"},
                                              {IN_CLOSE_WRITE, "close"},
                                              {IN_CREATE, "create"},
                                              {IN_DELETE, "delete"},
                                              {IN_DELETE_SELF, "gone"}};
    const Fd events{inotify_init()};
    std::map<int, Text> watched;
    for (const Text& path : paths)
        watched[inotify_add_watch(events.get(), path.c_str(), IN_ALL_EVENTS)] = path;
    std::cout << (watched.contains(-1) ? "cannot watch\n" : "ready\n") << std::flush;
    alignas(inotify_event) std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(events.get(), buffer.data(), buffer.size())) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
            at += static_cast<ssize_t>(sizeof *event + event->len);
            if (const auto kind = kinds.find(event->mask & IN_ALL_EVENTS); kind != kinds.end())
                std::cout << kind->second << ' ' << watched[event->wd] << ':'
                          << (event->len > 0 ? event->name : "") << '\n';
        }
        std::cout.flush();
    }
}

} // namespace

int main(int count, char** words)
try {
    const std::vector<Text> arguments{words + 1, words + count};
    if (arguments.at(0) == "watch") {
        watch({arguments.begin() + 1, arguments.end()});
        return 1;
    }
    umask(022);
    fs::create_directories(arguments.at(1));
    fs::current_path(arguments.at(1));
    if (arguments.at(0) == "tree") {
        printTree();
        return 0;
    }
    RandomWork work{std::stoul(arguments.at(2))};
    for (auto steps = std::stoul(arguments.at(3)); steps > 0; --steps)
        std::cout << work.step() << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
