function race(n)
% A fair race in MATLAB: race(2048). The GPU needs Parallel Computing Toolbox.
if nargin < 1, n = 2048; end
a = randn(n, 'single');  % MATLAB's usual double would be unfair to most GPUs
b = randn(n, 'single');
exact = double(a) * double(b);

report('CPU', @() a * b, @() [], exact);
if ~exist('canUseGPU') || ~canUseGPU()
    disp('There is no GPU to use.');
    return
end
gpu = gpuDevice();
onA = gpuArray(a);
onB = gpuArray(b);
report('GPU', @() onA * onB, @() wait(gpu), exact);
report('GPU, with copies', @() gather(gpuArray(a) * gpuArray(b)), @() wait(gpu), exact);
end

function report(name, multiply, finish, exact)
times = zeros(1, 3 + 9);
for i = 1:numel(times)
    start = tic;
    c = multiply();
    finish();  % a launch returns before the GPU has finished
    times(i) = toc(start);
end
if isa(c, 'gpuArray'), c = gather(c); end
assert(norm(double(c) - exact, 'fro') < 1e-4 * norm(exact, 'fro'), '%s is wrong', name);
seconds = median(times(4:end));  % the first three warm up
fprintf('%-18s %9.2f ms %9.0f GFLOP/s\n', name, seconds * 1e3, 2 * size(c, 1)^3 / seconds / 1e9);
end
