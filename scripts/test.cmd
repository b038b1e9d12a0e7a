@echo off
rem Sets up .venv and runs the tests that are written for Windows. Options go to pytest.
setlocal
call "%~dp0setup.cmd" dev local
if %errorlevel% neq 0 exit /b %errorlevel%
cd /d "%~dp0.."
.venv\Scripts\python.exe -m pytest --timeout 300 tests/e2e/windows %*
exit /b %errorlevel%
