"""Every rule, with its evidence, its cause and its remedy. The first rule that matches decides.

So a root cause stands above the errors that it sets off. rules.py explains the layout, and phrases.py the phrases.
"""

TABLE = r"""
// Exhausted resources make every other tool fail in its own words.
[disk_full, confirmed]
{No space left|no space on device|not enough space on|Insufficient space for shared memory|NoSpaceLeftError}
{Disk quota exceeded|exceeded your disk quota|ENOSPC|EDQUOT|Errno {28|122}|os error 28|(disk full?)}
{{not enough|insufficient|out of} {|free }{disk space|space on the disk}|have enough free space in}
{{disk|device|filesystem|file system|volume|partition} {|is }full|{ran|run|running} out of {disk|space|inodes}}
{low on resource: ephemeral-storage|ephemeral local storage usage exceeds|{needs|At least} * space*on the * filesystem}
{kein Speicherplatz mehr|Aucun espace disponible|No queda espacio en|Spazio esaurito sul|Não há espaço disponível}
{не осталось свободного места|设备上没有空间|デバイスに空き領域がありません}
unless {inotify|file watchers|sem_open|semget|shmget|{if|may|might} *{full|space}|$UNKNOWN_NAME}
->
[process_limit, confirmed]
Too many open files
-> Raise the limit on open files (`ulimit -n 65536`) in the shell that starts the build, and run `bazel shutdown`.
{unable to create {new |}native thread|Cannot create {GC|worker GC|VM} thread|can't start new thread}
{fork|vfork|posix_spawn|pthread_create|thread}{:| }*Resource temporarily unavailable
{pthread_create|Failed to start thread}*{EAGAIN|failed for thread}
{fork rejected by pids controller|failed to create new OS thread|(11 vs. 0)Thread}
->
[bazel_heap]
OutOfMemoryError: {Metaspace|PermGen space|Compressed class space|Direct buffer memory|Cannot reserve}
-> Java filled a pool beside its heap. Raise the one that the line names
   (`bazel --host_jvm_args=-XX:MaxMetaspaceSize=1g`, or `-XX:MaxDirectMemorySize`).
{Could not reserve enough space for *object heap|{Invalid|Too small} {maximum|initial} heap|heap size set to a larger}
-> Java cannot start with this heap. Set `tf_bazel_heap` (`--host_jvm_args=-Xmx2g`) to a size that fits.
[out_of_memory]
{Native memory allocation * failed|os::commit_memory* failed; error='{Cannot allocate memory|Not enough space}}
-> The host could not give Java its memory. Lower `tf_bazel_heap` (`--host_jvm_args=-Xmx1g`) and the jobs, or $SWAP.
[bazel_heap, confirmed]
OutOfMemoryError{: Java heap space|: GC overhead limit exceeded|: Requested array size| thrown during}
{bazel|blaze} {ran out of memory and crashed|*{is running low on|out of} {heap|Java heap}}
{RetainedHeapLimiter|GcThrashingDetector|GcChurningDetector} forcing exit
->

// What leaves the same traces as a lack of memory stands above it.
[interrupted]
{DUE TO TIME LIMIT|DUE TO PREEMPTION|timeout: sending signal|Too long with no output}
-> The job's time ran out. Give it a longer limit, and keep the build's cache between runs so that it goes on.
[compile_error]
out of memory allocating % bytes
-> The tool asked for a terabyte or more at once, so it has a bug or read a damaged file, and more memory will not
   help. Delete what was built (`bazel clean`, `make clean`), and then try another version of the tool.
[out_of_memory]
unless RESOURCE_EXHAUSTED
{ld terminated with signal 9|ld returned 137|Linking * failed{:|} ({Killed|Exit 137|Exit -9|Signal 9})}
{ld|lld|gold|mold}: *{Cannot allocate memory|out of memory|memory exhausted}
-> The linker ran out of memory, and fewer jobs help little. Either $SWAP, link with <--linkopt=-fuse-ld=lld>, or build
   without debug information and link-time optimisation.
$COMPILER_KILLED
with {^Building {wheel|wheels} for|^Running setup.py|Failed building wheel}
-> pip was compiling a package. Take a ready wheel (`--only-binary=:all:`), put `headroom run --` before pip, or
   compile one file at a time (`MAX_JOBS=1 MAKEFLAGS=-j1`). If one file alone is killed, $SWAP.
$COMPILER_KILLED
->
[gpu_memory, confirmed]
{CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|hipErrorOutOfMemory|ROCM_ERROR_OUT_OF_MEMORY}
{{CUBLAS|CUDNN|CUFFT|CUSOLVER}{_STATUS|}_ALLOC_FAILED|{CUDA|GPU|HIP}* out of memory|OOM when allocating tensor}
{RESOURCE_EXHAUSTED|Resource exhausted|ResourceExhaustedError}*{Out of memory|failed to allocate}
{Dst tensor is not initialized|Allocator (GPU_*) ran out of memory|allocating # bytes of device memory}
{{failed|unable} to allocate * {from|on} {|the }{device|GPU}|{OOM|out of memory} on {|the }GPU}
{out of|insufficient|not enough} {|free }{GPU|device|video|CUDA} memory
{{cuMemAlloc|cudaMalloc|cudaMallocAsync|hipMalloc}* failed|{torch.|cuda.|cuda.memory.}OutOfMemoryError}
unless {allocator {|(}{cpu|mklcpu}|not a failure|pinned host memory|on host|Kill* process|oom-kill*|$UNKNOWN_NAME}
->

// These causes name themselves.
[source_tree_import, confirmed]
Do not import tensorflow from its source directory
->
[bazel_version, confirmed]
unless $SURVIVED
{downgrade your bazel installation to version|Current Bazel version is * expected at most} <version>
-> Use a Bazel no newer than <version>. Bazelisk takes the right one from the checkout's .bazelversion.
{requires Bazel <version> (specified|upgrade your bazel installation to version <version>}
{Current Bazel version is * expected {|at least }<version>|expected {|at least }Bazel <version>}
-> Use Bazel <version>. Bazelisk does that by itself from .bazelversion, and `USE_BAZEL_VERSION=<version>` tells it to.
{{requires|expected|needs} {|at least }Bazel {#|>|version}|Please {upgrade|downgrade} your bazel|bazel >= # is required}
{Current Bazel version is|Bazel * {is too old|or {higher|newer} is required}|Bazel compatibility check failed}
Bazel {version|release} * {is {not supported|not compatible|too new|required|less than|lower than}|does*t match}
{{outdated|unsupported|incompatible|wrong} {Bazel version|version of Bazel}|{minimum|maximum} *Bazel version}
{requires|required|need|needs|use|install} Bazel {|version |v}#.#*{or|and} {higher|newer|later|above|lower|older}
{only works with|not compatible with|incompatible with|does not support} {|this version of |your }Bazel
{Bazel version {mismatch|is not supported|check failed|must be}|specified in *{.bazelversion|USE_BAZEL_VERSION}), but}
{upgrade|update|downgrade} {|to |your }Bazel {to|version} #
->
[bazel_usage, confirmed]
{Error in fail|^ERROR}: *{provide|pass|add|specify|build with} '--<option={config|define|repo_env}>{=| }<value>
-> Add `--<option>=<value>` $TO_BAZEL.
[illegal_instruction, confirmed]
{Illegal {|hardware }instruction|SIGILL|{trap|traps: *} invalid opcode|uncaught target signal 4|0xC000001D|-1073741795}
{compiled to use * instructions, but these aren*t available|built using AVX instructions, which your CPU}
{ILL_ILLOPN|ILL_ILLOPC|EXC_BAD_INSTRUCTION|EXCEPTION_ILLEGAL_INSTRUCTION|CPU ISA level is lower than required}
{CPU|processor|machine|hardware} {does not|doesn't} support *{AVX|SSE|FMA|baseline|x86-64-v#}
{{$EXIT_CODE|Exit|Exited|Error|status} {-4|132|(132)}|{terminated|killed|interrupted} by signal 4}
{Instruction non permise|Ung*ltiger Maschinenbefehl|Instru*n ilegal|Istruzione non consentita|Instru*o ilegal}
{built with baseline optimizations|非法指令|Недопустимая инструкция}
unless {internal compiler error|:#: error: |{could|may|might} lead to|*warning:|$CHATTER}
->
[abi_mismatch, confirmed]
unless {UserWarning|RuntimeWarning|ld.so: object|may cause|dlerror|{ld|lld|mold}: error|$CUDA_SYMBOL|$SURVIVED}
undefined symbol*GenericProtoCast*
-> $PROTO_CAST
<library>: cannot enable executable stack
-> <library> asks for an executable stack, which glibc 2.41 and later refuse. Upgrade the package, clear the flag
   (`patchelf --clear-execstack` on that file), or link it again with <--linkopt=-Wl,-z,noexecstack>.
conda*/libstdc++.so.6: version '<part={GLIBCXX|CXXABI}>_<version>' not found
-> conda's libstdc++ is too old for <part>_<version>. Run `conda install -c conda-forge libstdcxx-ng`, or leave conda.
version '<part={GLIBCXX|CXXABI}>_<version>' not found
-> The libstdc++ that was loaded lacks <part>_<version>. Put that of the compiler which built the binary on
   `LD_LIBRARY_PATH` (in Bazel, `--action_env=LD_LIBRARY_PATH`), or build on the oldest system that must run it.
version 'GLIBC_<version>' not found
-> The binary needs glibc <version>, and this system's is older (`ldd --version`). Use a newer OS or an older release,
   or build it on this system.
{compiled using NumPy 1.x cannot be run|_ARRAY_API not found|dtype size changed*Expected 96 from C header, got 88}
-> The package was built for NumPy 1. Run `pip install 'numpy<2'`, or upgrade the package.
{module compiled against API version|ndarray size changed, may indicate}
-> NumPy is older than the one that the package was built for. Run `pip install -U numpy`.
Descriptors cannot {not |}be created directly
-> The package's generated code is too old for this protobuf. Run `pip install 'protobuf<3.21'`, or upgrade the package.
Protobuf *gencode {|version }<version>
-> The package needs protobuf <version> or a later one of that major version: `pip install 'protobuf==<version>'`.
<library>: undefined symbol: {_Py|Py}*
-> <library> was built for another version of Python. Install or build it again with the Python that runs it.
<library>: undefined symbol: _Z*{tensorflow|tsl|absl}*
unless {_pywrap|libtensorflow}*: undefined
-> <library> was built for another TensorFlow. Install the release of that package which matches yours, or rebuild it
   with the flags of `tf.sysconfig.get_compile_flags()` and `get_link_flags()`.
relocation error: *symbol _Z{|N|NK}St*
-> The program loaded an older libstdc++ than it was built with. Put the compiler's own on `LD_LIBRARY_PATH` (in Bazel,
   `--action_env=LD_LIBRARY_PATH`).
{*Error|lookup error}: <library>: undefined symbol: <symbol>
-> No loaded library defines <symbol>. `c++filt` shows whose it is, and `ldd -r <library>` which copies are loaded.
{{ImportError|NotFoundError|OSError}: *{undefined symbol|Symbol not found}|{^|.so*: }undefined symbol: }
{version '*' not found (required by|symbol * version * not defined in file|relocation error: |symbol lookup error}
{module compiled against ABI version|ValueError: * may indicate binary incompatibility|{multiarray|umath} failed to}
{{incompatible|mismatched} Protobuf Gencode|This program {requires|was compiled against} version * Protocol Buffer}
{wrong ELF class|invalid ELF header|ELF file OS ABI invalid|ELF load command * not * aligned|unexpected reloc type}
{Python version mismatch: module was|Module use of python*.dll conflicts|does not define {module export|init} function}
{Error relocating *: symbol not found|cannot locate symbol|{dyld*: |^}Symbol not found|FATAL: kernel too old}
{procedure entry point * could not be located|The specified procedure could not be found|loading shared library ld-}
{numpy.* {has the wrong size|size changed*Expected}|{compiled|built} {against|with} {a different|another} {version|ABI}}
{ABI {|version }{mismatch|incompatibility|is incompatible}|but {wrong|is an incompatible} architecture}
->
[cuda, confirmed]
clang*: error: unsupported CUDA gpu architecture: <architecture>
-> This clang cannot compile for <architecture>. Have nvcc do it (`--config=cuda_nvcc`), with a CUDA that knows the GPU.
{Unsupported gpu architecture|Value} '<kind={compute|sm}>_<number>'{$| is not defined}
{PTX version * does not support target|{does not support|is not supported: }} '<kind={compute|sm}>_<number>
-> This CUDA or LLVM does not know <kind>_<number>. If that is your GPU, it needs a build with another CUDA, which is
   12.8 or later from 100 on. If not, take it out of `tf_cuda_capabilities` (`TF_CUDA_COMPUTE_CAPABILITIES`).
{detected CUDA version * mismatches the version|Cuda that does not match the version} {that was |}used to compile
-> The CUDA toolkit is not the one that the framework was built with. Install the version that the error names and point
   `CUDA_HOME` at it, or install the framework's build for your toolkit.
unsupported {GNU|clang} version
-> nvcc does not support this host compiler. Install the older one that the error names, and give it to configure as
   `GCC_HOST_COMPILER_PATH`; or use a newer CUDA.
supported <part={CUDA|CUDNN}> versions are
-> This release has no download of that <part> version. Set `HERMETIC_<part>_VERSION` (`tf_cuda_version`,
   `tf_cudnn_version`) to one of those that the line lists.
Could not find any * matching version * in any subdirectory
unless matching version '{|<version>}' in any
-> The version that the build asked for is not a plain number. Give it as one, such as 12.5, with no quotes or words, in
   configure's answer or in `TF_CUDA_VERSION`, `TF_CUDNN_VERSION` and the like (`tf_cuda_version`, `tf_cudnn_version`).
{Could not find any|fatal error: *}{| }{NvInfer|libnvinfer}*
-> TensorRT is not installed. Configure with `TF_NEED_TENSORRT=0`.
{Could not find any|{Cannot|Could not|Failed to|Unable to} find} <file={|lib}{$CUDA_NAME|nvml}><rest><end=.{h|so}>
fatal error: {'|*/}<file={$CUDA_NAME|nvml|nvToolsExt}><rest><end=.h>{: |' file not found}
-> The build cannot find <file><rest><end>. Install NVIDIA's development package for it, in the version that the release
   names, and list its directory in `TF_CUDA_PATHS` (`tf_cuda_path`, `tf_cudnn_path`).
Could NOT find CUDA{|Toolkit} (missing
with CMake Error
-> CMake finds no whole CUDA toolkit. Install it, and give its path in `CUDAToolkit_ROOT` (`CUDA_TOOLKIT_ROOT_DIR`).
Building with --config=cuda but TensorFlow is not configured
-> Run configure again with `TF_NEED_CUDA=1` (`tf_cuda`), or take `--config=cuda` out.
cannot find {libdevice for|CUDA installation}
-> clang cannot find the CUDA toolkit, or is too old for it. Pass `--cuda-path`, or use nvcc (`TF_CUDA_CLANG=0`).
TF wheel shouldn't be built with CUDA dependencies
-> Add `--config=cuda_wheel` $TO_BAZEL.
error: '<part=$CUDA_API><rest>' {was not declared|has not been declared|does not name a type}
error: {use of undeclared identifier|unknown type name|identifier} '<part=$CUDA_API><rest>
-> The installed headers of <part> lack <part><rest>, so they are older or newer than this source expects. Install the
   version that the release names.
{driver version is insufficient|cudaErrorInsufficientDriver|NVIDIA driver * is too old|UNSUPPORTED_PTX_VERSION}
-> NVIDIA's driver is too old for this CUDA. Upgrade the driver, and reboot.
{Driver/library version mismatch|CUDA_ERROR_SYSTEM_DRIVER_MISMATCH}
-> NVIDIA's driver was upgraded while the old one is still loaded. Reboot.
{Found no NVIDIA driver|NVIDIA-SMI has failed|could not select device driver|$LOAD_FAILED libcuda.so}
-> No NVIDIA driver is at work. Install it and reboot, until `nvidia-smi` lists the GPU. Docker also needs
   nvidia-container-toolkit and `--gpus all`.
$LOAD_FAILED <library=lib$CUDA_NAME><rest>: cannot open
-> <library><rest> cannot be loaded. Install exactly that version, or add its directory to `LD_LIBRARY_PATH`.
Loaded runtime CuDNN library: <version> *compiled with{:|} <wanted>
-> cuDNN <version> was loaded, and this build needs <wanted> or a later one of the same major version. Install that.
not built with CUDA kernel binaries compatible with compute capability <version>
with {CUDA_ERROR_|*Error: }
-> This build has no code for your GPU. Build with <version> in `tf_cuda_capabilities` (`TF_CUDA_COMPUTE_CAPABILITIES`).
{no kernel image is available|CUDA_ERROR_NO_BINARY_FOR_GPU|cudaErrorNoKernelImageForDevice}
-> This build has no code for your GPU. Add its compute capability (`nvidia-smi --query-gpu=compute_cap --format=csv`)
   to `tf_cuda_capabilities` (`TF_CUDA_COMPUTE_CAPABILITIES`), or take a newer wheel.
{Could not find any {|lib}cu*|Cuda Configuration Error|Invalid path to {CUDA|cuDNN|NCCL}|Inconsistent CUDA toolkit path}
{cannot find {libdevice|-l{cuda|cudart|cudnn|cublas|nccl}|cuda library|cuda toolkit|nvcc}|Could not find {nvcc|cuda t*}}
{Loaded {runtime CuDNN library|cudnn library: # but}|CUDA_ERROR_INVALID_PTX|{Failed to run|Error running} find_cuda_c*}
{{CUDA|cuDNN|NCCL|TensorRT} version detected from * does not match|unsupported Microsoft Visual Studio version}
{Invalid|Unsupported|No} {|CUDA }compute {capability|capabilities}*{:|specified|provided}
{{nvcc|ptxas} fatal *{Unsupported|not defined for option|is not supported|Unknown arch}|Unsupported gpu architecture}
{CUDA versions below * are not supported|GPU arch * is supported by CUDA|Failed to initialize NVML|$CUDA_SYMBOL}
{No CUDA toolset found|No CMAKE_CUDA_COMPILER|CUDA_TOOLKIT_ROOT_DIR not found|CUDA_HOME * not set}
{device kernel image is invalid|PTX was compiled with an unsupported toolchain|forward compatibility was attempted}
{Could not find '{cudart|cudnn|nvcuda}*.dll|Library not loaded: *lib$CUDA_NAME*|$LOAD_FAILED lib$CUDA_NAME*.so}
->
[download, confirmed]
unless {$SURVIVED|$CHATTER}
Permission denied (publickey
-> The server rejected the SSH key. Forward your agent or set `tf_source_key_file` to a key that may read the
   repository. A public repository needs no key over https.
Host key verification failed
-> This host does not know the git server's key. Set `tf_source_host_key`, or add it to ~/.ssh/known_hosts.
{could not read Username|Authentication failed for|fatal: repository * not found}
-> The repository does not exist, or it is private. Check its URL, and give a token or an SSH key that may read it.
{couldn't find remote ref|fatal: Remote branch|not our ref|reference is not a tree:} <ref>
-> The repository has no <ref>. Check it, or `tf_source_ref`, against `git ls-remote`.
{PKIX path building failed|trustAnchors parameter}
-> Bazel's own Java does not trust the server's certificate, as happens behind a proxy. Add the authority to the host
   (`update-ca-certificates`, with ca-certificates-java), and start Bazel with
   `--host_jvm_args=-Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts`.
{certificate {has expired|is not yet valid}|CertificateExpiredException}
-> A certificate is out of date. Check this host's clock (`date`), and update the package ca-certificates.
{CERTIFICATE_VERIFY_FAILED|certificate verification failed|SSL certificate problem|x509: cert*|cannot verify * cert*}
-> The server's certificate is not trusted. Install ca-certificates, and add a proxy's authority with
   `update-ca-certificates`. pip also needs `PIP_CERT=/etc/ssl/certs/ca-certificates.crt`.
Checksum was <got> but wanted <wanted>
-> The archive's bytes are not the pinned ones. Retry once, in case it was cut short. If the same checksum comes again,
   put the original in `tf_distdir` (`--distdir`); or, if you trust the new archive, pin <got> in the .bzl file.
Prefix '<name>' was given, but not found in the archive
-> The archive has no folder <name>. Set the dependency's `strip_prefix` to the folder that it does have (`tar -tf`).
DO NOT MATCH THE HASHES
-> pip got other bytes than it expected, usually from a download that was cut short. Run it with `--no-cache-dir`.
{E: Failed to fetch * 404|Hash Sum mismatch}
-> apt's package lists are stale. Run `sudo apt update`, and then this again.
{Proxy Authentication Required|Unable to tunnel}
-> The proxy refused the request. Set `https_proxy` and `http_proxy`, with the user and password if it needs them.
{resolve host{:| address}|Temporary failure resolving|Unknown host:|UnknownHostException:} '<host>
-> The name <host> could not be resolved (`getent hosts <host>`). Fix DNS, or set the proxy (`tf_proxy`, `https_proxy`).
   With no network, put the archives in `tf_distdir` (`--distdir`).
could not {download Bazel|resolve the version}
-> Bazelisk could not get Bazel. Check the version in .bazelversion and the proxy (`tf_proxy`), or set `tf_bazel_mirror`
   (`BAZELISK_BASE_URL`).
Error downloading [<url>*{timed out|Premature EOF|Connection reset|Tag mismatch|bad_record_mac}
-> The download of <url> broke off. Behind a firewall, set the proxy (`tf_proxy`, `https_proxy`). On a slow line, retry
   with `--http_timeout_scaling=5`, or fetch the file by hand into `tf_distdir` (`--distdir`).
{GET returned|URL returned error:|HTTP Error} <status={401|403|404|410}>
-> The server answered <status>, so the file has moved or is closed to you, and a retry will not help. Correct its URL,
   or choose a release that has another. Bazel also takes a copy from `tf_distdir` (`--distdir`).
{GET returned|URL returned error:|HTTP Error} <status={429|500|502|503|504}>
-> The server answered <status>. Retry later.
{RPC failed; |fatal: early EOF|index-pack failed|remote end hung up unexpectedly}
-> The connection broke during git's transfer. Retry with `--depth 1`, or with `git -c http.version=HTTP/1.1`.
ReadTimeoutError
-> The download timed out. Give pip `--timeout 300` (`PIP_TIMEOUT=300`), or use a nearer index.
{Error {downloading|cloning repository|accessing registry|fetching repository *http|pulling image}|All mirrors are down}
{Temporary failure in name resolution|UnknownHostException|SSLHandshakeException|SocketTimeoutException}
{fatal: unable to {access 'http*|connect|find remote helper}|E: Failed to fetch|{curl|wget}: {(#)|unable to resolve}}
{computed checksum did NOT match|The checksum for * did not match|does not match expected SHA-256|ChecksumMismatchError}
{IncompleteRead|urlopen error|Max retries exceeded|HTTP Error #|Conda{HTTP|SSL}Error|HTTP # CONNECTION FAILED}
{Failed|Unable|Could not|Couldn't} {|to }{download|clone|resolve host}
{{checksum|sha256|sha256sum|hash|digest} {mismatch|verification failed|does not match|doesn't match}|bad checksum}
{{fatal|error}: *{Could not read from remote|fetch-pack|clone of * failed}|running 'git {fetch|clone}|git-upload-pack}
{gnutls_handshake() failed|GnuTLS recv error|Unable to establish SSL connection|TLS handshake timeout}
{ERROR #: {Not Found|Forbidden}|requested URL returned error|# Client Error: * for url|error sending request for url}
{ContentTooShortError|URL fetch failure on|Invalid branch, tag, or commit|Bad {md5|sha256} hash for|pass the validity}
->
[download]
// pip blames the package when it never reached the index.
ssl module in Python is not available
with from versions: {none|)}
-> This Python was built without SSL. Install libssl-dev, and build that Python again.
{Retrying (Retry(total=|Could not fetch URL|Cannot fetch index base URL}
with {from versions: {none|)}|Could not find any downloads}
-> pip did not reach its index. Check the network, the proxy (`https_proxy`) and `pip config list`.
[no_matching_wheel, confirmed]
<wheel> is not a supported wheel on this platform
-> Compare the tags of <wheel> with `python -V` and `uname -m`, and take the wheel or the Python that fits.
satisfies the requirement tensorflow-gpu
-> tensorflow-gpu is no longer published. Install `tensorflow[and-cuda]`.
satisfies the requirement tflite{-|_}runtime
-> tflite-runtime has no wheel for this Python. Install ai-edge-litert, or build it (examples/tflite.yml).
satisfies the requirement <name>* (from versions: {none|})
-> <name> has no wheel at all for this Python and platform. Check its spelling, upgrade pip, and use a 64-bit Python
   that it supports (`tf_python`), which is often not the newest.
satisfies the requirement <name>*(from versions: *<newest>)$
-> No wheel of <name> in that version fits this Python and platform. Upgrade pip, since an old one overlooks wheels.
   Then use a Python that your version supports (`tf_python`), or take a listed version, such as <newest>.
Package '<name>' requires a different Python
-> Use a Python in the range that the line gives (`tf_python`), or another version of <name>.
{No {matching distribution|distributions at all} found|Could not find {a version that|any downloads that}}
{requires a different Python|requires Python * but the running Python is|no {compatible|matching} wheel}
{no wheels with a matching|only has wheels for the following|have a source distribution or wheel for the current}
{Unable to find installation candidates|PackagesNotFoundError|PackageNotFoundError: Package|ResolvePackageNotFound}
{NoPackagesFoundError|{Package|Packages} *{not available from current channels|missing in current * channels}}
{{has|have} no {wheels|usable wheels|source distribution}|there {is no version|are no versions} of}
{wheel|path dependency|URL dependency} * {is incompatible with|not compatible with} *{platform|Python}
{was not found in the package registry|error: *{is not a valid|Invalid} wheel filename}
->
[python_version, confirmed]
{Could not find requirements_lock|Unsupported Python version}
->
[disk_full]
{{ld|lld} terminated with signal 7|unable to execute command: Bus error|No usable temporary directory found}
{Output file write failure|short write|Failed to write * bytes|Wrote only # of #|IO failure on output stream}
{append to the internal temporary file|{ResourceExhaustedError|Resource exhausted}: *{.tempstate|.ckpt|.tfrec*|#-of-#}}
unless {OOM|memory}
-> A write failed, as it does when a disk fills. Check `df -h`, then free or grow the disk, or point `tf_work_dir` at a
   larger one (`bazel --output_user_root=DIR`).
[compile_error]
{internal compiler error|{died due to|terminated with} signal {4|6|11}|PLEASE submit a {|full }bug report}
{frontend command failed {due to signal|with exit code #}|unable to execute command: {Segmentation fault|Aborted}}
{Segmentation fault signal terminated program|{cicc|ptxas|cudafe++|nvlink}' died|fatal error: error in backend}
internal error in *, at *.cc
-> The compiler or the linker itself crashed. Use another version of it, or compile that file with `-O1` (in Bazel,
   `--per_file_copt=FILE@-O1`).
[compile_error, confirmed]
unless {{Terminated|Interrupt|Hangup} signal|cannot execute|error trying to exec|Cannot allocate memory}
unless {^conftest.c|Permission denied|{.bzl|BUILD|WORKSPACE|.py}:#:|error executing}
// Sanitizers, test frameworks, OpenCV and the model converter print their failures in a compiler's format.
unless {: runtime error: |error: (-#|^[ERROR:#|unknown>:0: error|.mlir:#:#: error}
unless error: {CHECK:|CHECK-|Expected: |Expected equality|Value of: |in "}
error: *-Wgnu-offsetof-extensions
-> $OFFSETOF
error: *offsetof*-Wc23-extensions
-> $OFFSETOF_AS_C23
error: *{-mavxvnniint8|vpdpbssd|vpdpbsud}
-> $VNNI_INT8
error: *-mavx512fp16
-> $FP16
error: *-mamx-{int8|tile}
-> $AMX
error: *{-mavxvnni|vpdpbusd}
-> $VNNI
error: *{+i8mm|extension 'i8mm}
-> $I8MM
error: 'longintrepr.h{: |' file not found}
-> The code is older than Python 3.11, which moved longintrepr.h. Take a newer release of it, generate its C files again
   with a current Cython, or use Python 3.10.
error: 'numpy/<header>{: |' file not found}
-> The header <header> comes with NumPy. Install NumPy for the Python that configure was given.
{:#: fatal error: <header>: |:#: error: <header>: No such file|error: '<header>' file not found}
-> The header <header> is missing. <header:install>
-> The header <header> was not found. If it is a library's, `apt-file search <header>` names its package. If it is the
   project's, add the directory that holds it to the include path (`-I`).
invalid linker name in argument '-fuse-ld=<program>
-> The compiler is told to link with <program>, which is missing. <program:install>
->
collect2: fatal error: cannot find 'ld'
-> gcc cannot find the linker that `-fuse-ld` names. Install it (`sudo apt install lld`), or take that flag out.
{cannot find|unable to find library|library not found for} <flag=-l><library>
-> The linker cannot find <flag><library>. <library:link>
-> The linker cannot find <flag><library>. If lib<library>.so is here, give its directory with <--linkopt=-LDIRECTORY>.
   If not, `apt-file search lib<library>.so` names its package.
error: version script assignment
-> lld 16 and later refuse a version script that names a missing symbol. Link with
   <--linkopt=-Wl,--undefined-version>.
{relocation truncated to fit|error: *relocation * out of range}
-> The library is too large to link. Build without debug information (`-c opt`), or for fewer GPU architectures.
{Relocations in generic ELF|error adding symbols: file in wrong format|error: * is incompatible with {elf*|aarch64*}}
-> The file that the line names was built for another processor. Build it with the same compiler as the rest.
{<object>: file not recognized: file truncated|{ld|bfd|gold}: error: <object>: {{|ELF }file too short|file is empty}}
-> <object> is not whole, as happens when a build is killed or the disk fills. If the build made it, delete it and
   build again.
recompile with -fPIC
-> Compile the object or static library that the line names with <--copt=-fPIC>.
{unrecognized option '--{start|end}-lib|gold: {|*: }unknown option}
-> This linker is too old for the build's flags. Run `sudo apt install lld`, and link with <--linkopt=-fuse-ld=lld>.
{undefined reference to{ symbol|}|error: undefined symbol:} '<symbol>
-> <symbol> is in lib<symbol:library>. Link with <--linkopt=-l<symbol:library>>.
-> Nothing that is linked defines <symbol>, and the log does not show why. If it is a library's, link that library
   (`-l`). If it is the project's, find the file that defines it, and compare the two declarations (`nm -C`).
{multiple definition of|error: duplicate symbol:} '<symbol>
-> Two objects define <symbol>, and the lines name both. If it is a variable in old C code, compile with
   <--conlyopt=-fcommon>. Otherwise link only one of them.
unrecognized command*line option '<flag={-Qunused-arguments|-Wno-gnu-|--cuda-}><rest>
-> <flag><rest> is clang's option, and gcc is compiling. Run configure again with `TF_NEED_CLANG=0`, or use clang.
unknown argument: '-fno-canonical-system-headers
-> Bazel took the compiler for gcc, and clang is compiling. Set `CC` to clang, and run `bazel clean --expunge`.
error: $UNKNOWN_OPTION '-mfpu=
-> -mfpu is for 32-bit Arm, and this compiler is not. Take it out, or take out the `--config` that brings it.
error: $UNKNOWN_OPTION '<flag>
-> This compiler does not know <flag>. If you passed it (`--copt`, `tf_cpu_flags`), take it out. Otherwise the source
   needs a newer compiler, or another one: set `CC` in `tf_build_env`.
error: invalid feature modifier*'<flag=-march=><rest>
-> This compiler does not know all of <flag><rest>. Use a newer one (`CC` in `tf_build_env`).
error: {{bad value|unknown value} {|(}'<cpu>*{-march|-mcpu|-mtune}|unknown target CPU '<cpu>}
-> This compiler does not know the processor <cpu>. Change `-march` (`tf_cpu_flags`), or use a newer compiler.
{compiler cannot create executables|is not able to compile a simple test program}
-> The compiler cannot build an empty program. Its own error is in config.log, or just below this line.
Error: {no such instruction|unknown mnemonic|unsupported instruction|selected processor does not support}
-> The assembler is older than the compiler, or `-march` lacks this instruction. Install newer binutils, or set
   `tf_cpu_flags` to a processor that both know.
error: *[-Werror{=|,-W}<warning>{|=}]
-> This compiler turns -W<warning> into an error. Compile with <--copt=-Wno-error=<warning>>.
error: '{|std::}<name>' {does not name|was not|has not|is not a member of 'std|in namespace 'std}
error: {use of undeclared identifier|unknown type name} '<name>'
error: no {type|member|template} named '<name>' in namespace 'std'
-> The file uses <name> without including <<name:header>>, which newer compilers require. Add the include, or
   compile with <--cxxopt=-include<name:header>>.
-> <name> needs C++<name:standard>. Compile with <--cxxopt=-std=c++<name:standard>>.
error: *C++ versions less than C++<number> are not supported
-> The code needs C++<number>. Compile with <--cxxopt=-std=c++<number>>.
{.cppmap'$|does not depend on a module exporting}
with {undeclared inclusion(s)|missing dependency declarations|does not depend on a module exporting}
-> clang's check of the modules' layers has failed. Add `--features=-layering_check` $TO_BAZEL.
^'/{{usr|opt|home}/*|}include*/<header>'$
with {undeclared inclusion(s)|absolute path inclusion(s)|missing dependency declarations}
-> Bazel does not know the compiler's own <header>, so the compiler has changed or is reached through a link or ccache.
   Set `CC` to its real path, and run `bazel clean --expunge`.
missing dependency declarations for the following files included by '<file>
-> The rule of <file> does not declare the headers that are listed. If you changed it, make it depend on their target.
   If not, the compiler may have changed under Bazel, so run `bazel clean --expunge`.
error: *declaration of *gettid
-> This gRPC defines gettid, which glibc 2.30 and later have. Rename it in gRPC's log_linux.cc, log_posix.cc and
   ev_epollex_linux.cc, or build a newer release.
failure_signal_handler.cc:#:#: error: *max(
-> SIGSTKSZ is no constant from glibc 2.34 on. Write `std::max<size_t>` in that line, or build a newer release.
bfloat16.cc:#:#: error: no match*
-> This release does not compile against NumPy 1.19 or later. Run `pip install 'numpy<1.19'` and `bazel clean`.
std_function.h:#:#: error: parameter packs not expanded
-> This nvcc cannot read the headers of gcc 11. Use CUDA 11.6.2 or later, or gcc 10 (`GCC_HOST_COMPILER_PATH`).
error*{{older|newer} version of protoc|incompatible {with your Protocol Buffer|version of Protobuf}}
-> The generated code and protobuf's headers are of different versions. Keep another protobuf (/usr/local, conda) off
   the include path, and generate the code with the protoc that matches.
error: *{target specific option mismatch|requires target feature}
-> The code uses an instruction that the flags do not allow. Set `-march` (`tf_cpu_flags`) to a processor that has it.
{<file>:<number>:{|#:} {error|fatal error|sorry, unimplemented}: |<file>(<number>): {|fatal |catastrophic }error}
-> The first error is in <file>, line <number>, and the log does not show why. If you changed that code, start there.
   If not, compare your compiler, flags and libraries with those that this release was tested with.
{:#: {error|fatal error}: |:#: {erreur|Fehler|errore|erro|ошибка|エラー|错误}*|too many errors emitted}
{{hidden|internal} symbol * isn't defined|undefined reference to|multiple definition of|unresolved external symbol}
{{ld|lld|gold|bfd|mold}: {error:|fatal error:|cannot find|final link failed|unrecognized option|library not found}}
{ld|gold|bfd}: *{relocation * against|DSO missing from command line|file not recognized|error adding sym*|unknown opt*}
{{gcc|g++|cc|c++|cc1|cc1plus|clang|clang++|clang-#|gcc-#|g++-#|collect2}: {|fatal }error: |{nvcc|ptxas|nvlink} fatal}
{{nvcc|ptxas|nvlink} error|{undeclared inclusion(s)|absolute path inclusion(s) found} in rule|missing dependency decl*}
{references a path outside of the execution root|^*# {error|errors} {generated|detected in the compilation}}
{Undefined symbols for architecture|symbol(s) not found|ld returned # exit status|linker command failed}
{lto-wrapper failed|error LNK#|error C#:|warnings being treated as errors|error: invalid value * in '-std=}
Error: {unknown pseudo-op|bad instruction|operand type mismatch|unknown architectural extension|unknown target triple}
->

// Memory, from weaker signs than a named compiler, and the other reasons for a process to vanish.
[out_of_memory, confirmed]
{Out of memory*: {Kill|Killed} process #|Killed process #* total-vm|oom-kill:constraint=|oom_reaper: reaped process}
{Killed *|Marked * for killing} due to {memory pressure|memory used|swap used}
{systemd-oomd killed {#|some} process|oomd attempting to kill|killed by the OOM killer|Failed with result 'oom-kill'}
{earlyoom*: {Killing process|sending SIG* to process}|sending SIG{TERM|KILL} to process # * badness}
->
[unknown]
{A fatal error has been detected by the Java Runtime|{SIGSEGV|SIGBUS} (0x|java.lang.StackOverflowError}
->
[interrupted]
{Bazel caught {interrupt|terminate} signal|build interrupted|{Terminated|Interrupt|Hangup} signal terminated program}
{exit {code|status} {130|143}|^KeyboardInterrupt|exceeded the maximum execution time|execution took longer than}
failed: (Timeout)
->
[out_of_memory]
unless {static TLS block|OOMKilled*false|OutOfMemoryError|CUDA|GPU|cuDNN|Vulkan|VRAM|shared memory}
JavaScript heap out of memory
-> Give Node more memory: `NODE_OPTIONS=--max-old-space-size=4096`.
{OOM when allocating tensor * by allocator {cpu|mklcpu}|_ArrayMemoryError|DefaultCPUAllocator: * memory}
Allocator ({cpu|mklcpu}) ran out of memory*requested by
-> $SMALLER_BATCH
{^MemoryError|: MemoryError}
with {cachecontrol|pip/_vendor}
-> $PIPS_CACHE
{Cannot allocate memory|insufficient memory for the Java Runtime|{^|: |.}MemoryError|{error|fatal}: *out of memory}
{Exceeded {|job }memory limit|Subprocess killed|OOMKilled|OOM-killed|invoked oom-killer|oom{-|_}kill event*}
{State: OUT_OF_MEMORY|: Out Of Memory$|TERM_MEMLIMIT|low on resource: memory|crashed after using all available RAM}
{was|were|been|container|command|process|job} killed {due to|because of|for} *{memory|OOM}
{container failed due to insufficient memory|^memory allocation of # bytes failed|^std::bad_alloc|^Out of memory}
{error: OutOfMemory$|The paging file is too small|Not enough memory resources}
->
[gpu_memory]
{ResourceExhaustedError|{^(#) |: }{Resource exhausted|RESOURCE_EXHAUSTED}: |could not allocate pinned host memory}
{CUDA_ERROR_OUT_OF_MEMORY|OOM when allocating|{cuDNN|VRAM|Vulkan}*out of memory|out of memory*{CUDA|GPU}}
cuda_{fft|dnn|blas}.cc:#] * to allocate {work area|*workspace|*scratch}
unless {not a failure|except|quota|message larger|grpc|allocator {|(}{cpu|mklcpu}}
->
// TensorFlow gives free memory in MiB only below 1 GiB.
{{Free memory|freeMemory}: #.#MiB|{Allocator (GPU_*)|bfc_allocator.cc:#]} ran out of memory}
with $NO_HANDLE
->
[bazel_heap]
{java.lang.OutOfMemoryError|Java heap space|GC {thrashing|overhead limit}}
->
[unknown]
crashed due to an internal error
with Server terminated abruptly
->
[unknown, no reason]
// Only Linux kills a process for the memory that it uses.
Server terminated abruptly*log file: '{/private/var/|/Users/|C:|D:}
->
[out_of_memory]
{Server terminated abruptly|unexpected EOF from Bazel server|Server finished RPC without an explicit exit}
-> Bazel's server vanished, most often because the kernel killed it for memory. If the jvm.out that the line names shows
   no crash, lower `tf_jobs` (`--jobs=1`) and `tf_bazel_heap` (`--host_jvm_args=-Xmx1g`), or $SWAP.
$KILLED
with {^[# / #]|Compiling *.cc|^Building {wheel|wheels} for|^[*#%] Building}
->
$KILLED
with {^Collecting *$|^Downloading *.whl|^Installing collected packages|Killed *pip* install}
unless Solving
-> $PIPS_CACHE
$KILLED
with ^Epoch #
-> $SMALLER_BATCH
$KILLED
-> Something killed the process, most often the kernel for memory. If `journalctl -k -g 'Killed process'` confirms that,
   run less at once, or $SWAP.

// The symptoms only suggest these causes.
[source_tree_import]
unless {{site|dist}-packages|runfiles|execroot}
File "{|./|*/tensorflow*/}tensorflow/{|python/}__init__.py"
with {ImportError|ModuleNotFoundError}:
->
File "{|*/}tensorflow.py"
-> Python imported your own tensorflow.py. Rename that file, and delete its copy in __pycache__.
File "{{./|}tensorflow/{python|core}/*|*/tensorflow*/tensorflow/python/{pywrap_tensorflow|platform/self_check}}.py"
/tensorflow*/tensorflow/{|python/}__init__.py{ in *module|:#}
with {No module named|cannot import name|{ImportError|ModuleNotFoundError} * Traceback}
->
[abi_mismatch]
File "*google{/|\}protobuf{/|\}*.py"
with {AttributeError|TypeError}:
-> $PIP_CHECK
{from google.protobuf* import|from 'google.protobuf*}
with cannot import name
-> $PIP_CHECK
module 'numpy' has no attribute '{object|bool|int|float|typeDict}'
-> NumPy 1.24 removed this name. Run `pip install 'numpy<1.24'`, or upgrade the package that uses it.
'builtin_function_or_method' object has no attribute '_tf_api_names'
with experimental.numpy.issubdtype
-> This TensorFlow cannot be imported with NumPy 2.6 or later. Run `pip install 'numpy<2.6'`.
was removed in the NumPy 2.0 release
-> The package was written for NumPy 1. Run `pip install 'numpy<2'`, or upgrade the package.
$LOAD_FAILED <library=libtensorflow_><rest>: cannot open shared object file
-> <library><rest> is a part of TensorFlow. If an add-on asks for it, install the add-on's release that matches your
   TensorFlow. If your own program does, add its directory to `LD_LIBRARY_PATH`.
{Couldn't find field google.protobuf|unexpected keyword argument '{syntax|serialized_options}'|code is out of date}
{module '{numpy|ml_dtypes|google.*}'|'MessageFactory' object} has no attribute
{initialization of * raised unreported exception|$LOAD_FAILED lib{protobuf|absl}*.so.*: cannot open shared object}
{Couldn't build proto file into descriptor pool|Unable to convert function return value}
generic_type: type * {referenced unknown base type|is already registered}
-> $PIP_CHECK
[unknown]
// A broken install lacks the same names as a checkout does.
$HOLLOW_PACKAGE
with {site|dist}-packages{/|\}tensorflow{|_core}{/|\}
-> The installed TensorFlow is not whole. Install it again, in a fresh venv.
[source_tree_import]
{module 'tensorflow'|'module' object} has no attribute '{__version__|constant|Variable}'
{cannot import name * from {'tensorflow' (unknown location)|*/tensorflow.py)}|'tensorflow' is not a package}
$HOLLOW_PACKAGE
->
[bazel_version]
unless {{Name|Type|Attribute|Value|Runtime}Error|Configuration Error|$SURVIVED}
$UNKNOWN_FLAG<flag={|no}{experimental|incompatible|enable|legacy|remote|java|host|python|apple|windows|tool}_><rest>
$UNKNOWN_FLAG<flag={|no}{repo_env|lockfile_mode|check_direct|distinct_host|action_env|local_|bazelrc}><rest>
-> This Bazel does not know --<flag><rest>. Use the version in the checkout's .bazelversion, as Bazelisk does. If the
   flag is your own, take it out.
{The WORKSPACE file is disabled|No repository visible as * from main repository}
-> Bazel 8 and later ignore the WORKSPACE file. Use the Bazel of .bazelversion through Bazelisk, or pass
   `--enable_workspace --noenable_bzlmod`.
Constraints from @bazel_tools//platforms have been removed
{This rule has been removed from Bazel|has been removed{. To use|, add| in favor of}|The native * rule is deprecated}
{--incompatible_*=false to temporarily|{ERROR:|:#:} *name '*' is not defined|file '@*' does not contain symbol}
{({CC|AR|LD|NM|STRIP|CC_FLAGS|JAVABASE}) not defined|Error in *: *() got unexpected keyword argument}
Error*{does not have mandatory provider|no native function or rule|has no field or method|is not iterable}
Error*{is deprecated and will be removed|been deprecated, please remove}
Error*{is no longer supported|unexpected keyword '|First argument of 'load' must be}
Error*{cfg must be either|The 'set' constructor|unsupported * depset|got value of type 'depset'}
{no such attribute '*' in '{cc|py|java|proto|sh|genrule}*' rule|attribute '*' in 'cc_toolchain}
{no such {target|package}|cannot load|Unable to load file|Label} '{@|@@}{bazel_tools|platforms|local_config_{cc|pl*}}//
{cannot load|Unable to load file} '{@|@@}rules_{java|cc}//*no such file
{no such target '//tools/{jdk|cpp|defaults}:|[unknown repo '*' requested from|Error while selecting cc_toolchain}
{{syntax:|command name} 'try-import|While parsing option * is {deprecated|no longer}|{Bzlmod|WORKSPACE}* is disabled}
->
{versions.check|check_version|check_bazel_version*}(
with Traceback
->
[cuda]
$NO_HANDLE
-> A GPU with no memory to spare fails this way too, so first set `TF_FORCE_GPU_ALLOW_GROWTH=true` and end its other
   users. If that fails, install the CUDA and cuDNN that the release names (`pip install 'tensorflow[and-cuda]'`).
libdevice not found
-> XLA cannot find CUDA's libdevice. Set `XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR` to the directory that holds nvvm/.
<program={nvcc|nvidia-smi|ptxas|fatbinary|nvlink}>': {command not found|not found|No such file}
-> <program> is missing. Install NVIDIA's driver and CUDA toolkit, and put /usr/local/cuda/bin on the PATH.
{fetch of repository|no such package|no such target} '*{local_config_cuda|local_config_nccl|cuda_}*'
{DNN library is not found|Possibly insufficient driver version|Could not locate zlibwapi.dll|in validate_cuda_config}
{Non-OK-status: {Gpu|Cuda}LaunchKernel|assigned to /device:GPU:# but available|Check failed: stream->parent()->}
{OP_REQUIRES failed* {ptxas|PTX|libdevice|nvlink|cuDNN|cuBLAS|cuFFT|cuSolver}|nvidia-container-cli: * error}
{caused by stale driver version|CUDA linking API did not work|no supported devices found for platform CUDA}
{Could not load library libcu*|Asking for detailed CUDA configuration|{cuda|nccl|tensorrt}_configure*{failed|error}}
{CUDNN|CUBLAS|CUSOLVER|CUSPARSE}_STATUS_{NOT|INTERNAL|EXECUTION|ARCH|BAD|VERSION|SUBLIBRARY|INVALID}
{{: |(|= }CUDA_ERROR_|CUDA_ERROR_{LAUNCH|ILLEGAL|INVALID|UNKNOWN|NO_DEVICE}|cudaGetDevice() failed}
{No DNN in stream executor|Fail to find the dnn implementation|JIT compilation failed}
{InternalError|Error in fail|INTERNAL}: *{CUDA|cuDNN|NCCL|TensorRT|ptxas|nvcc}{ |$}
unless {{Compiling|Linking} * failed|compilation of rule|error executing|cuInit|dlerror|ptxas exited|$SURVIVED}
->
[download]
{Connection {refused|reset|timed out}|E{CONNRESET|CONNREFUSED|TIMEDOUT|NETUNREACH|HOSTUNREACH|NOTFOUND|AI_AGAIN}}
{{HTTP|URL|SSL|Proxy|Connection|Protocol}Error|socket hang up|{Read|connect|read operation} timed out|GET returned #}
{does not look like a tar archive|Unexpected EOF in archive|gzip:*unexpected end of file|CRC check failed|BadZipFile}
{End-of-central-directory signature not found|Wheel * is invalid}
{Network is unreachable|Name or service not known|Unknown host|No route to host|getaddrinfo {failed|E*}|nodename nor}
{Premature EOF|Failed to {fetch registry file|connect to}|Unexpected end of ZLIB|not in {the .gz|gzip} format}
{A connection attempt failed|forcibly closed by|RemoteDisconnected|end of file from server|Compressed file ended before}
{fetching repositories is disabled|no such package '@*': java.io.{EOFException|IOException: thread interrupted}}
which failed to fetch{|.}$
unless {$SURVIVED|$CHATTER}
with {{*Error|FATAL|socket.timeout|BadZipFile}:|Traceback|failed|failure|npm ERR!|^tar:|^unzip:}
->
File "*{{urllib3|urllib|http}{/|\}{response|connection|connectionpool|request|client}|{/|\}ssl}.py"
File "*/build_defs/repo/git{|_worker}.bzl"* in {_clone_or_update|git_repo}
with Traceback
->
[no_matching_wheel]
{UnsatisfiableError|LibMambaUnsatisfiableError|^Your python: python|Could not solve for environment specs}
{nothing provides *python|No solution found when resolving|version solving failed|no matching distributions available}
{no versions of * match|doesn't match any versions|No packages found in current|that require a different python}
->

// These have a known fix and no cause of their own. Some look like a missing program, a download or a compile.
[unknown]
unless $SURVIVED
The current user is root, please run as non-root
-> rules_python refuses to run as root. Build as another user, or add `ignore_root_user_error = True` to
   `python_register_toolchains`.
{\r': {command not found|No such file}|M: bad interpreter|^: {No such file or directory|command not found|not found}}
-> The scripts have Windows line endings. Clone again on Linux, with `git -c core.autocrlf=false clone`.
{sh|dash}: #: <word={[[|source|pushd|function}>: not found
-> `<word>` is bash's, and sh ran the script. Run it with `bash`, or give make `SHELL=/bin/bash`.
<CAPITALS>: {command not found|not found}
-> <CAPITALS> is no program. Read the command that holds it: it is a placeholder for a case that the rule does not
   support, or a variable that is written wrongly.
detected dubious ownership in repository at '<path>
-> <path> belongs to another user. Change its owner, or run `git config --global --add safe.directory <path>`.
{linux-sandbox-pid1.cc:#: "|Failed to initialize sandbox}
unless execvp
-> Bazel's sandbox does not work here. Add `--spawn_strategy=local` $TO_BAZEL.
Exec format error
-> The program is for another processor. Compare `file` on it with `uname -m`, and get the build for this one.
Argument list too long
-> The command is too long for the kernel. Use a shorter `--output_user_root`, or raise `ulimit -s`.
Error extracting *{???|unmappable|Malformed input}
-> Java cannot spell a file's name in this locale. Run `bazel shutdown`, and set `LC_ALL=C.UTF-8`.
Error applying patch <patch>
-> <patch> does not fit the source. If you changed a dependency's version, update the patch. Otherwise check that git
   did not change its line endings (`core.autocrlf`).
missing input file '<target>
-> The rule lists <target>, which does not exist. Restore it (`git status`), or correct the BUILD file.
{{*Error|*Exception}*{Input/output error|Stale file handle}|Transport endpoint is not connected}
-> The disk or network filesystem failed. Look for its errors in `journalctl -k`, and keep the build on a local disk.
can't open file '<script>': [Errno 2]
-> Python did not find <script>. Check that path, and run the command from the checkout's top directory.
{<CAPITALS>' environment variable|environment variable '<CAPITALS>'} {must be|is not} set
with {ERROR|Error}:
-> Set <CAPITALS> for the build (`tf_build_env`). If the project has a configure script, run that first.
does not contain a toolchain for cpu '<name>
-> Bazel has no C++ compiler for <name>. If that is this host, install g++ and run `bazel clean --expunge`. If not, name
   a cross toolchain (`tf_target_arch`, or the project's own `--config`).
USER is not set, and unable to look up
-> This user has no name, as is common in a container. Give it one: `export USER=builder`.
Environment variable <name> must be set as a boolean indicator
-> configure takes <name> as yes or no. Set it to 1 or 0, and check the line that sets it for a missing space.
'NoneType' object has no attribute 'split'
with current clang installation is not a release version
-> configure could not read the version of clang, as happens with a wrapper such as ccache or a development build. Set
   `CLANG_COMPILER_PATH` to a released clang's own path, or build with gcc (`TF_NEED_CLANG=0`).
<library>: cannot allocate memory in static TLS block
-> The host is not short of memory. The library was loaded too late, so set `LD_PRELOAD=<library>`.
{inotify watch limit|limit for number of file watchers}
-> Raise the sysctl `fs.inotify.max_user_watches`. The disk is not full.
[missing_tool]
unless {No rule to make|{error|warning}: *.{h|hpp}: No such file|$SURVIVED|$CHATTER}
{{bazel|bazelisk}': {command not found|not found|No such file}|Cannot find bazel|No such file or directory: 'bazel'}
-> Bazel is not on the PATH. Install Bazelisk under the name `bazel`, as small-ec2-build.yml does.
execvp(*crosstool_wrapper*No such file
-> The interpreter in the first line of the compiler's wrapper is missing: `sudo apt install python-is-python3`.
{<program>: command not found|command not found: <program>|{sh|dash}: #: <program>: not found}
{^make*:|env:|command|unable to execute} '<program>'{| failed}: No such file or directory$
bash: {|line #: }<program=/{usr/|}bin/><rest>: No such file or directory
{execvp(<program>*No such file|Cannot run program '<program>*No such file|Failed to find required executable '<program>}
{{cannot execute|error trying to exec} '<program=cc1plus>|Cannot find gcc or CC (<program>|ERROR: Program '<program>}
No such file or directory: {|b}'<program=$PROGRAMS>'{$|:}
-> `<program><rest>` was not found. <program:install>
-> `<program><rest>` was not found. If it is installed, it is not on the PATH that the build has. If not, `apt-file
   search` names its package.
$LOAD_FAILED <library=lib><rest>: cannot open shared object file
unless lib_pywrap*
-> The library lib<rest> is missing. <library:install>
-> The library lib<rest> is missing. `apt-file search lib<rest>` names its package. If it is installed, add its
   directory to `LD_LIBRARY_PATH`.
{Could NOT find <name> (missing|file provided by '<name>' with|By not providing 'Find<name>.cmake}
unless ^--
with CMake Error
-> $DEVELOPMENT_FILES
{Package <name> was not found in the pkg-config search path|ERROR: Dependency '<name>' not found}
-> $DEVELOPMENT_FILES
^{--   |}{No package '<name>' found|Package '<name>', required by}
then CMake Error at *FindPkgConfig
-> $DEVELOPMENT_FILES
^Package '<name>' has version '*', required version is
then CMake Error at *FindPkgConfig
-> The installed <name> is not of the version that the line asks for. Install that version, and add its place to
   `PKG_CONFIG_PATH`.
No CMAKE_{C|CXX}_COMPILER could be found
-> CMake finds no compiler. Run `sudo apt install g++`, or add that to `tf_apt_extra_packages`.
unable to find a build program corresponding to '<program>
-> CMake finds no build tool of that kind. <program:install>
->
Unable to load dependency HDF5
-> h5py is being compiled, and needs HDF5: `sudo apt install libhdf5-dev`.
python_include: Genrules without outputs
-> The Python that configure was given has no headers. Run `sudo apt install python3-dev`, for that version of Python.
Problem getting numpy include path
-> Install numpy for the Python that configure was given (`PYTHON_BIN_PATH`): `python -m pip install numpy`.
Invalid {clang path|CLANG_COMPILER_PATH}
-> configure finds no clang. Run `sudo apt install clang`, or answer that it is not used (`TF_NEED_CLANG=0`).
{Cannot find gcc or CC|Invalid gcc path}
-> The build finds no gcc. Run `sudo apt install g++`, or set `CC` in `tf_build_env`.
{Cannot find Java binary|Could not find system javabase|Couldn't find java at}
-> Bazel finds no Java. Correct `JAVA_HOME`, or run `sudo apt install default-jdk-headless`.
ensurepip is not available
-> Install Python's venv module: `sudo apt install python3-venv`.
invalid command 'bdist_wheel'
-> Install the wheel package: `python -m pip install wheel setuptools`.
{Unable to find a match|No match for argument}: <name>
-> dnf does not know <name>. Look for its name on this release (`dnf search`), or enable EPEL or CRB.
{Unable to locate package <name>|No package matching '<name>|Package '<name>' has no installation candidate}
-> apt does not know <name>. Run `sudo apt update`. If it is still unknown, `apt search` shows what this release has.
{command not found|failed{:|} (Exit 127)|bash: *bin/*: No such file or directory|configure: error: *not found}
^{|g}make*: * [*] * 127$
CMake Error: *but they are set to NOTFOUND
->
[package_manager, confirmed]
error: externally-managed-environment
-> This Python belongs to the OS. Install into a venv: `python3 -m venv ~/venv && . ~/venv/bin/activate`.
{Could not get lock|Failed to lock apt}
-> Another apt is at work, often the host's own updates. Wait for it (`ps -C apt,apt-get,dpkg,unattended-upgr`).
dpkg was interrupted
-> Run `sudo dpkg --configure -a`, and then this again.
{you have held broken packages|{apt|apt-get} *$EXIT_CODE 100|Sub-process /usr/bin/dpkg returned an error}
->
[permission]
unless {^find: |$SURVIVED|$CHATTER}
{{Missing|Incorrect} sudo password|sudo: a password is required|is not in the sudoers file}
-> sudo wants a password or refuses this user. Pass `-K`, or build without root (`tf_become=false`).
{permission denied*docker.sock|docker.sock*permission denied}
-> Add this user to the group docker and log in again, or run the command with sudo.
{Permission denied: |[Errno 13] }*{site|dist}-packages
-> This user may not write to the system's Python. Install into a venv instead.
{<path>'{:| (}{| }Permission denied|[Errno 13] *: '<path>}
-> This user may not use <path>. `ls -ld <path>` shows its owner and its mode.
// The number is the same in every language.
{Permission denied|Read-only file system|*Error: [Errno {1|13|30}] }
->
[bazel_usage]
{build_pip_package*: error: {the following|unrecognized} arguments|no such target '*pip_package:build_pip_package'}
-> From TensorFlow 2.17 on, Bazel makes the wheel itself. Build `//tensorflow/tools/pip_package:wheel`, and take it from
   bazel-bin/tensorflow/tools/pip_package/wheel_house.
no such target '*pip_package:wheel'
-> Up to TensorFlow 2.16 the target is `//tensorflow/tools/pip_package:build_pip_package`. Build that, and then run it
   with a directory for the wheel.
Config value 'opt' is not defined
-> `--config=opt` is written by `./configure`. Run that first, or use `-c opt`.
Config value '<name>' is not defined in any .rc file
-> This checkout's .bazelrc has no `--config=<name>`. Take it out, or pick one that it defines.
no such target '<package>:<name>
-> The package has no target <name>. `bazel query '<package>:all'` lists those that it has.
$UNKNOWN_FLAG<flag>
-> Bazel does not know --<flag> in this place. Check its spelling. A startup option goes before `build`, and a
   compiler's option inside `--copt=`.
Cannot run target <package>:<name>: Not*executable
-> <package>:<name> is no program. Name the rule that builds one, which `bazel query 'kind(binary, //...)'` lists.
only supported from within a workspace
-> Run Bazel inside the checkout, where WORKSPACE or MODULE.bazel is.
{no such target|no such package '{tensorflow|xla|jaxlib}*': BUILD file not found}
->
Skipping *no such package*': BUILD file not found
unless no such package '@
->
[missing_tool]
No module named '<module>
unless {tensorflow.*|pywrap*}
-> The Python that ran lacks <module>. Run `python -m pip install <module:requirement>` with that Python.
-> The Python that ran lacks <module>. Install the package that has it, or check `PYTHONPATH` if it is the project's.
[interrupted]
{^TIMEOUT: {//|@}|^{//|@}* TIMEOUT in #|Test timed out at}
-> Bazel stopped a test that ran too long. Give it more time (`--test_timeout=900`), or run fewer tests at once
   (`--local_test_jobs=1`). If it hangs, its test.log shows where.
[unknown, no reason]
exceeds maximum size of --experimental_ui_max_stdouterr_bytes
with ^{ERROR:|FATAL:|Error in|Traceback}
-> Bazel left out the failed action's output. Add `--experimental_ui_max_stdouterr_bytes=-1` $TO_BAZEL.
[compile_error, no reason]
{{Compiling|Linking|compilation of rule} * failed{:| (}|error: command '*{gcc|g++|clang|cc}' failed}
{output '*.o' was not created|make*: * [*.{o|lo}] Error 1}
unless I/O exception
->
[unknown]
// Old releases blame the source directory for any failed import, even when the traceback shows an installed copy.
{ImportError|ModuleNotFoundError}: *
unless Traceback
with {site|dist}-packages{/|\}tensorflow{/|\}python{/|\}pywrap_tensorflow
->
[source_tree_import]
{import|importing|run|running} * from {its|the|within the|inside the} {|tensorflow }source {directory|tree}
{{exit|leave} the tensorflow source tree|No module named '{|tensorflow.python.}pywrap_tensorflow_internal}
->
[cuda]
// TensorFlow survives an old ptxas only if the driver can compile in its place.
{ptxas too old|ptxas does not support|Couldn't invoke ptxas|Failed to launch ptxas}
with {^F{ tensorflow/| external/|# #:#:}|^Aborted}
->

// Failures with no known cause. They outrank the GPU warnings below, which programs often survive.
[unknown]
unless $SURVIVED
corrupt installation
-> Bazel's unpacked files are damaged. Delete the `install` directory that the line names, and run it again.
couldn't connect to server
-> Bazel's server did not start in time. On a slow host, pass `--local_startup_timeout_secs=600` before `build`.
Unrecognized VM option
-> Bazel started a Java that does not suit it. Use a release from Bazelisk, which brings its own.
{'{@|@@}<name>' {is not defined|could not be resolved}|package for '@<name>//*repository could not be resolved}
-> Nothing defines the repository @<name>. A project that depends on TensorFlow must repeat the steps of TensorFlow's
   own WORKSPACE file for that release.
target '<target>' is not visible from
-> <target> is private. Depend on a public target, add yours to its `visibility`, or pass `--nocheck_visibility`.
Could not find an activated virtualenv
-> pip is set to refuse work outside a venv, and Bazel runs it outside one. Set `PIP_REQUIRE_VIRTUALENV=false`.
because these package versions have conflicting dependencies
-> pip found no versions that suit each other. Loosen or drop one of those under "The conflict is caused by".
no attribute 'ImpImporter'
-> This setuptools or package is too old for Python 3.12. Upgrade both, or use Python 3.11.
{^FAIL: {//|@}|^{//|@}* FAILED in #}
-> The build worked, and a test failed. Read its test.log, or run it again with `--test_output=errors`.
{*{Error|Exception}{: |:$| (see above for traceback): }|{^|.}{BadZipFile|StatusNotOK|socket.timeout}: |; Status: fail}
{^{ERROR:|FATAL:|FAILED:|FAIL:|CMake Error|Error in|panic:|E: |npm ERR!|npm error|gyp ERR!}|$EXIT_CODE {|-}#}
{^F{ tensorflow/| ./tensorflow/| external/|# #:#:}|command failed|job failed|non-zero exit status|static TLS block}
{: {unbound variable|bad substitution|No such file or directory}$|Error occurred during initialization of VM}
{Segmentation fault|Bus error|core dumped|^Aborted|terminate called|Check failed: |Assertion * failed}
{error while loading shared libraries|could not run Bazel|Traceback (most recent call last)|# root error(s) found}
{Fatal Python error|Error reported to Coordinator|double free or corruption|(): invalid pointer|stack smashing detected}
unless {Build did NOT complete|pip's dependency resolver|cuInit|{code|status}{|:} 0|$CHATTER}
unless {{_|test |train |training |validation |minibatch }error: #|ERROR: * {has requirement|requires} *, {but|which}}
->
[unknown, no reason]
{Build did NOT complete|failed to build|] Error #|build stopped}
->
[abi_mismatch]
{undefined symbol|Symbol not found}: _
unless {UserWarning|dlerror}
->
[cuda]
unless {$NO_GPU|libcudart.so|libcuda.so|cudart64_|libnvinfer|NUMA|libcupti|cupti64_}
{Could not load dynamic|Couldn't open CUDA} library '<library={lib|}$CUDA_NAME><rest>
-> <library><rest> cannot be loaded. Install exactly that version, or add its directory to `LD_LIBRARY_PATH`.
kernel version * does not match DSO version
-> NVIDIA's driver was upgraded while the old one is still loaded. Reboot.
{Cannot dlopen some GPU libraries|failed call to cuInit|minimum required Cuda capability|not built with CUDA kernel}
{cuda_{dnn|blas|driver|fft|event|executor|gpu_executor}.cc:#] {could not|failed to|error} |cupti_tracer.cc*failed with}
{ptxas exited with non-zero|Can't find libdevice directory|Couldn't invoke ptxas}
->
[gpu_memory]
// The allocator lists its chunks only when it has given up.
bfc_allocator.cc:#] {Ran out of memory|InUse at|Chunk at|# Chunks of size|Bin (#)|Sum Total of in-use}
Not enough memory to allocate # on device
unless not a failure
->
[unknown, no reason]
{^[# / #]|^Analyzing: target}
-> The log stops in mid-build. If Bazel is no longer running, the connection was lost or the host went down (`last -x`).
   Run it again; small-ec2-build.yml (or `tmux`) outlives a lost connection.
// Many tools stop after a complaint that does not call itself an error. A leading space keeps out paths.
{failed to|failed with|failed:|failure:|fatal:|crashed|aborting|giving up|went wrong|Usage: |.  Stop.}
{ |^}{cannot|can't|could not|couldn't|unable to|no such|invalid|unsupported|unrecognized|unexpected|bad}{ }
{ }{failed|fails|failure|error|died|aborted|denied|refused|mismatch|incompatible|corrupt|corrupted|timed out}
{ }not {found|supported|available|installed|compatible|valid|enough|in *format|recoverable|permitted|defined}
{does not|doesn't|do not|did not} {exist|match|support|satisfy|work|respond}
^Error {while|reading|loading|running|opening|connecting|extracting|fetching}
{ }{is too old|is too new|is missing|is required|no versions|no matching|was killed|exhausted|exceeded}
{INTERNAL|UNKNOWN|UNIMPLEMENTED|NOT_FOUND|FAILED{_| }PRECONDITION|INVALID_ARGUMENT|UNAVAILABLE|DATA{_| }LOSS}:{ }
unless {*warning|*warn|note:|^INFO|^checking|^-- |^# |^[# / #]|skipping|ignoring|ignored|falling back|optional}
unless {0 failed|failed: 0|failed=0|failure: 0|0 error|no error|error rate|error: #|error #.#|error =|not an error}
unless {not a failure|^Could not find {a package conf*|* (missing:}|dependency resolver|but you have|but you'll have}
unless {which is not installed|Can't uninstall|debconf|invoke-rc.d|will not be used|Could not find TensorRT|cuInit}
unless {Could not load dynamic|Unable to register|NUMA|if you|^Cause: |^Please specify|^Do you wish|required from}
unless {: In |^+|^Requirement already|ACPI|kernel: |probe of|firmware|Using legacy|$SURVIVED|$CHATTER}
->
^Another command*{holds the|is running}
-> Another Bazel uses this output directory. Wait for it or end it, or give this one its own `--output_base`.
[download, no reason]
// A mirror's 404 is routine. Anything else, with no progress after it, is where the build stalled.
{WARNING: Download from * failed|Retrying (Retry(total=0}
unless 404
->

// A missing GPU is a failure only if one is there or was asked for, or if the log stops at the warning.
[cuda]
{$NO_GPU|Could not load dynamic library 'cudart64_|Could not find cuda drivers}
with {Found device # with properties|Num GPUs*:{ |  }0|kernel reported version is: #}
->
[none]
Ignore above cudart dlerror if you do not have a GPU
->
$NO_GPU
with {tf.Tensor(|Epoch #|#s/step|ms/step|loss{:| =} #|Model: "|Total params: |Hello, TensorFlow|^Ran # test|^OK$}
with {StreamExecutor device (0): Host|Running local_init_op|Restoring {parameters|SavedModel}|# passed}
with {Serving TensorBoard|TensorBoard * at http|Running on http}
->
[cuda]
$NO_GPU
->
"""

# What $NAME stands for in the table.
SHARED = {
    "SURVIVED": "{^{WARNING|DEBUG|W}:|Retrying|metadata.google.internal|Google authentication}",
    "CHATTER": "{{I|W|E} {tensorflow|external}/|^{I|W|E}# |{I|W|E} *.cc:#]|dlerror}",
    "UNKNOWN_NAME": "{undeclared|not declared|identifier * is undefined|no member named}",  # It may be ENOSPC.
    "UNKNOWN_OPTION": "{unrecognized command*line option|unknown {argument:|warning option}|unsupported option}",
    "UNKNOWN_FLAG": "{Unrecognized|Unknown startup|Unknown Bazel startup} option: '--",
    "EXIT_CODE": "{exit code|exit status|exited with {code|status}|return code|returncode|non-zero code}{|:}",
    "LOAD_FAILED": "{{Import|OS|NotFound|Runtime|^}Error|while loading shared libraries}:",
    "PROGRAMS": "{patchelf|git|rsync|cc|c++|gcc|g++|clang|python|cmake|make|ninja|swig|protoc|pkg-config|unzip}",
    "CUDA_NAME": "{cuda|cudnn|cublas|cufft|curand|cusolver|cusparse|cupti|nccl|nvrtc|nvJitLink|nvidia|nvinfer|nvshmem}",
    "CUDA_API": "{cudnn|cublas|cusparse|cusolver|cufft|nccl}",
    "CUDA_SYMBOL": "lib$CUDA_NAME*.so.*: {undefined symbol|version 'libcu*}",
    "NO_GPU": "{Could not load dynamic library '{libcudart.so|libcuda.so|nvcuda.dll}|The NVIDIA Driver was not detected"
    "|failed call to cuInit*{UNKNOWN ERROR (303)|UNKNOWN ERROR (34)|CUDA_ERROR_NO_DEVICE}}",
    "NO_HANDLE": "{Could not create cudnn handle|Failed to get convolution algorithm|failed to create cublas handle"
    "|DNN library initialization failed|Blas *GEMM launch failed|without BLAS support|No algorithm worked}",
    "HOLLOW_PACKAGE": "{partially initialized module 'tensorflow'|cannot import name 'pywrap_tensorflow"
    "|cannot import name '{build_info|*_pb2}' from 'tensorflow|No module named *{framework.*_pb2|platform.build_info}}",
    "COMPILER_KILLED": "{Killed{|)} signal terminated program|$KILLED_WORD{ (|(}* {cc1plus|cc1|lto1|cicc})"
    "|{{internal {compiler |}|fatal }error|unable to execute command}: Killed|command failed with exit code 137"
    "|{terminated with|terminated by|due to|died with|killed by|died of} signal {9|(Killed)|SIGKILL}"
    "|failed{:|} ({Killed|Exit 137|Exit -9|Signal 9})|{cc1plus|cc1|lto1|as|LLVM ERROR{| }}: out of memory"
    "|out of memory allocating # bytes|out of {dynamic|virtual|system|host} memory|{virtual|:} memory exhausted"
    "|{instance of '|Error: }{std::|St9}bad_alloc|what():  std::bad_alloc$|out of heap space|LNK1102"
    "|{Catastrophic error|ptxas fatal *}: {out of memory|Memory allocation failure}"
    "|{cc1plus|cc1|lto1|clang|gcc|g++|ld|cicc|ptxas}*: {fork|vfork|posix_spawn}: Cannot allocate memory}",
    "KILLED": "{{^|#|] |/s |. |: |DEBUG }Killed$|^$KILLED_WORD$|{: |:  |:   |]  |]    |+ }# Killed |zsh: killed"
    "|Killed: 9|signal: killed|died with *Signals.SIGKILL|(signal: 9|by signal SIGKILL|$EXIT_CODE {137|-9}"
    "|Exited (137)|] Error 137|returned error code 137|[code=137]}",
    "KILLED_WORD": "{Killed|Getötet|Processus arrêté|Terminado (killed)|Ucciso|Morto|Убито|已杀死|強制終了|죽었음}",
    "SWAP": "add swap (`tf_swap=auto`, or swapfile.yml)",
    "TO_BAZEL": "to the bazel command, or to `tf_build_flags`",
    "SMALLER_BATCH": "The program needs more memory than the host has. Lower the batch size, or use a larger host.",
    "PIPS_CACHE": "pip holds a wheel in memory for its cache. Run `pip install --no-cache-dir`. If it dies, $SWAP.",
    "PIP_CHECK": "Two Python packages do not suit each other. `pip check` names the versions that each asks for.",
    "DEVELOPMENT_FILES": "The build needs the development files of <name>. Install that -dev package, or add the place "
    "of your own copy to `CMAKE_PREFIX_PATH` or `PKG_CONFIG_PATH`.",
}
